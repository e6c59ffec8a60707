package dev.tufa.engine;

import dev.tufa.functions.Types;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import dev.tufa.sql.Name;
import dev.tufa.sql.translate.SqlCompiler;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** Shows the SQL compiler a catalog, and remembers what it asked for. */
final class Lookup implements dev.tufa.sql.Catalog {
    private final Catalog catalog;
    private final Set<String> used = new HashSet<>();

    Lookup(Catalog catalog) {
        this.catalog = catalog;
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
        throw new TufaException(
                SqlState.FEATURE_NOT_SUPPORTED, "a query cannot read a file; load it into a table with COPY");
    }

    Set<String> used() {
        return Set.copyOf(used);
    }
}
