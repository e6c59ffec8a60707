package dev.tufa.planner;

import dev.tufa.cost.CostProfile;
import dev.tufa.metadata.History;
import dev.tufa.metadata.StatisticsStore;
import dev.tufa.spi.Cancellation;
import dev.tufa.spi.Evaluator;
import dev.tufa.spi.rex.CalciteEvaluator;
import java.util.List;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.Statistic;
import org.apache.calcite.schema.Statistics;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.tools.Frameworks;
import org.apache.calcite.tools.Planner;
import org.apache.calcite.tools.RelConversionException;
import org.apache.calcite.tools.ValidationException;
import org.apache.calcite.util.ImmutableBitSet;

/** Plans SQL with stock Calcite's front end, over tables that have a row count and perhaps a key, but no rows. */
final class Shop {
    private static final SchemaPlus SCHEMA = Frameworks.createRootSchema(false);

    static {
        SCHEMA.add("regions", table(20, true, "r_id", "r_size"));
        SCHEMA.add("customers", table(1e8, true, "c_id", "c_region", "c_balance"));
        SCHEMA.add("orders", table(1e9, true, "o_id", "o_customer", "o_day", "o_total"));
        SCHEMA.add("items", table(4e9, false, "i_order", "i_product", "i_day", "i_price"));
        SCHEMA.add("refunds", table(5e8, false, "f_order", "f_product", "f_amount"));
    }

    private Shop() {}

    static OptimizerSettings.Builder local() {
        return OptimizerSettings.builder().threads(4).verify(true);
    }

    static OptimizerSettings.Builder cluster() {
        return local().profile(CostProfile.CLUSTER);
    }

    static Plan plan(String sql, OptimizerSettings.Builder settings) {
        return plan(List.of(logical(sql)), settings, new Cancellation());
    }

    static Plan plan(List<RelNode> roots, OptimizerSettings.Builder settings, Cancellation cancellation) {
        Evaluator evaluator = new CalciteEvaluator(roots.get(0).getCluster().getRexBuilder());
        return new Optimizer(new StatisticsStore(), new History())
                .optimize(roots, evaluator, settings.build(), cancellation);
    }

    static RelNode logical(String sql) {
        return logical(SCHEMA, sql);
    }

    static RelNode logical(SchemaPlus schema, String sql) {
        Planner planner = Frameworks.getPlanner(Frameworks.newConfigBuilder()
                .defaultSchema(schema)
                .parserConfig(
                        SqlParser.config().withUnquotedCasing(Casing.TO_LOWER).withCaseSensitive(false))
                .build());
        try {
            return planner.rel(planner.validate(planner.parse(sql))).project();
        } catch (SqlParseException | ValidationException | RelConversionException e) {
            throw new IllegalArgumentException(sql, e);
        }
    }

    /** The lines of a plan's text that start with a prefix, from the top, without it. */
    static List<String> lines(Plan plan, String prefix) {
        return Explain.of(plan)
                .shape()
                .lines()
                .map(String::strip)
                .filter(line -> line.startsWith(prefix))
                .map(line -> line.substring(prefix.length()).strip())
                .toList();
    }

    private static AbstractTable table(double rows, boolean keyed, String... columns) {
        return new AbstractTable() {
            @Override
            public RelDataType getRowType(RelDataTypeFactory types) {
                RelDataTypeFactory.Builder row = types.builder();
                for (String column : columns) {
                    row.add(column, SqlTypeName.INTEGER).nullable(!keyed || row.getFieldCount() > 1);
                }
                return row.build();
            }

            @Override
            public Statistic getStatistic() {
                return Statistics.of(rows, keyed ? List.of(ImmutableBitSet.of(0)) : List.of());
            }
        };
    }
}
