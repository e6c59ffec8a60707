package dev.tufa.engine;

import dev.tufa.functions.Types;
import dev.tufa.spi.Cancellation;
import dev.tufa.spi.table.TableSnapshot;
import dev.tufa.sql.Name;
import dev.tufa.sql.translate.SqlCompiler;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** Shows the SQL compiler a catalog, and remembers what it asked for. */
final class Lookup implements dev.tufa.sql.Catalog {
    private final Connection connection;
    private final Catalog catalog;
    private final Cancellation cancellation;
    private final Set<String> used = new HashSet<>();
    private final Map<String, TableSnapshot> files = new HashMap<>();

    Lookup(Connection connection, Catalog catalog, Cancellation cancellation) {
        this.connection = connection;
        this.catalog = catalog;
        this.cancellation = cancellation;
    }

    /** @param parameterTypes null where the compiler is to infer one */
    SqlCompiler compiler(List<@Nullable RelDataType> parameterTypes) {
        return new SqlCompiler(
                RelOptCluster.create(new HepPlanner(HepProgram.builder().build()), Types.REX), this, parameterTypes);
    }

    @Override
    public @Nullable Relation find(Name name) {
        dev.tufa.engine.Relation found = catalog.find(name);
        if (found != null) {
            used.add(name.simple());
        }
        if (found instanceof dev.tufa.engine.Relation.Table table) {
            return new Table(table.name(), table.data(), table.defaults());
        }
        return found instanceof dev.tufa.engine.Relation.View view
                ? new View(view.name(), view.sql(), view.rowType().getFieldNames())
                : null;
    }

    @Override
    public Table file(String path) {
        TableSnapshot rows = files.computeIfAbsent(
                path, location -> connection.database.files.open(location, connection.threads(), cancellation));
        return new Table(path, rows, Map.of());
    }

    /** The files that were asked for, by path. */
    Map<String, TableSnapshot> files() {
        return Map.copyOf(files);
    }

    Set<String> used() {
        return Set.copyOf(used);
    }
}
