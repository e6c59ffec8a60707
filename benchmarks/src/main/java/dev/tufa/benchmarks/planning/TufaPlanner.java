package dev.tufa.benchmarks.planning;

import dev.tufa.functions.SqlEvaluator;
import dev.tufa.functions.Types;
import dev.tufa.metadata.History;
import dev.tufa.metadata.StatisticsStore;
import dev.tufa.planner.Optimizer;
import dev.tufa.planner.OptimizerSettings;
import dev.tufa.planner.Plan;
import dev.tufa.spi.Cancellation;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import dev.tufa.sql.Catalog;
import dev.tufa.sql.Name;
import dev.tufa.sql.SqlText;
import dev.tufa.sql.Statement;
import dev.tufa.sql.translate.SqlCompiler;
import java.util.List;
import java.util.Map;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/** Tufa from SQL text to a physical plan, as a library: no plan cache, no history, and all else at its default. */
public final class TufaPlanner implements Catalog {
    private final Map<String, ? extends org.apache.calcite.schema.Table> tables;
    private final Optimizer optimizer = new Optimizer(new StatisticsStore(), new History());
    private final OptimizerSettings defaults =
            OptimizerSettings.builder().useHistory(false).build();

    public TufaPlanner(Map<String, ? extends org.apache.calcite.schema.Table> tables) {
        this.tables = tables;
    }

    Plan plan(String sql) {
        return plan(sql, defaults);
    }

    public Plan plan(String sql, OptimizerSettings settings) {
        RelOptCluster cluster =
                RelOptCluster.create(new HepPlanner(HepProgram.builder().build()), Types.REX);
        Statement.Query query = (Statement.Query) Statement.parse(SqlText.of(sql));
        RelNode logical = new SqlCompiler(cluster, this, List.of()).query(query).plan();
        return optimizer.optimize(List.of(logical), new SqlEvaluator(), settings, new Cancellation());
    }

    @Override
    public @Nullable Relation find(Name name) {
        org.apache.calcite.schema.Table table = tables.get(name.simple());
        return table == null ? null : new Table(name.simple(), table, Map.of());
    }

    @Override
    public Table file(String path) {
        throw new TufaException(SqlState.FEATURE_NOT_SUPPORTED, "the planning benchmarks read no files");
    }
}
