package dev.tufa.benchmarks.planning;

import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.calcite.DataContext;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableRules;
import org.apache.calcite.config.CalciteConnectionConfigImpl;
import org.apache.calcite.config.CalciteConnectionProperty;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.jdbc.JavaTypeFactoryImpl;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Linq4j;
import org.apache.calcite.plan.ConventionTraitDef;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.hep.HepMatchOrder;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.plan.volcano.VolcanoPlanner;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.RelCollationTraitDef;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.RelFactories;
import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.schema.ScannableTable;
import org.apache.calcite.schema.Statistic;
import org.apache.calcite.schema.Table;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperatorTable;
import org.apache.calcite.sql.fun.SqlLibrary;
import org.apache.calcite.sql.fun.SqlLibraryOperatorTableFactory;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.sql.validate.SqlConformanceEnum;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.sql2rel.RelDecorrelator;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.apache.calcite.sql2rel.StandardConvertletTable;
import org.jspecify.annotations.Nullable;

/**
 * Calcite's own pipeline, set up to be quick: joins are ordered once by {@code LoptOptimizeJoinRule}, the
 * VolcanoPlanner has only the rules that implement nodes, and the type factory and catalog are reused. No code is
 * generated. It sees each table's row count and keys, which is all that its estimates read.
 */
final class StockCalcite {
    private static final HepProgram SUBQUERIES = HepProgram.builder()
            .addRuleCollection(List.of(
                    CoreRules.FILTER_SUB_QUERY_TO_CORRELATE,
                    CoreRules.PROJECT_SUB_QUERY_TO_CORRELATE,
                    CoreRules.JOIN_SUB_QUERY_TO_CORRELATE))
            .build();
    private static final HepProgram JOIN_ORDER = HepProgram.builder()
            .addRuleCollection(List.of(
                    CoreRules.FILTER_INTO_JOIN,
                    CoreRules.JOIN_CONDITION_PUSH,
                    CoreRules.FILTER_PROJECT_TRANSPOSE,
                    CoreRules.PROJECT_MERGE,
                    CoreRules.AGGREGATE_REDUCE_FUNCTIONS,
                    CoreRules.PROJECT_TO_LOGICAL_PROJECT_AND_WINDOW))
            .addMatchOrder(HepMatchOrder.BOTTOM_UP)
            .addRuleInstance(CoreRules.JOIN_TO_MULTI_JOIN)
            .addRuleInstance(CoreRules.MULTI_JOIN_OPTIMIZE)
            .build();
    private static final List<RelOptRule> IMPLEMENTATIONS = EnumerableRules.rules().stream()
            .filter(rule -> rule != EnumerableRules.ENUMERABLE_MERGE_JOIN_RULE
                    && rule != EnumerableRules.ENUMERABLE_MERGE_UNION_RULE)
            .toList();
    private static final SqlParser.Config PARSER = SqlParser.config().withConformance(SqlConformanceEnum.LENIENT);
    private static final SqlOperatorTable OPERATORS =
            SqlLibraryOperatorTableFactory.INSTANCE.getOperatorTable(SqlLibrary.STANDARD, SqlLibrary.POSTGRESQL);

    private final RexBuilder rexBuilder = new RexBuilder(new JavaTypeFactoryImpl());
    private final CalciteCatalogReader catalog;

    StockCalcite(Map<String, ? extends Table> tables) {
        CalciteSchema schema = CalciteSchema.createRootSchema(false);
        tables.forEach((name, table) -> schema.add(name, new PlainTable(table, rexBuilder.getTypeFactory())));
        Properties properties = new Properties();
        properties.setProperty(CalciteConnectionProperty.CASE_SENSITIVE.camelName(), "false");
        catalog = new CalciteCatalogReader(
                schema, List.of(), rexBuilder.getTypeFactory(), new CalciteConnectionConfigImpl(properties));
    }

    RelNode plan(String sql) {
        VolcanoPlanner volcano = new VolcanoPlanner();
        volcano.addRelTraitDef(ConventionTraitDef.INSTANCE);
        volcano.addRelTraitDef(RelCollationTraitDef.INSTANCE);
        RelOptCluster cluster = RelOptCluster.create(volcano, rexBuilder);
        SqlValidator validator = SqlValidatorUtil.newValidator(
                OPERATORS,
                catalog,
                rexBuilder.getTypeFactory(),
                SqlValidator.Config.DEFAULT.withIdentifierExpansion(true).withConformance(SqlConformanceEnum.LENIENT));
        SqlToRelConverter converter = new SqlToRelConverter(
                null, validator, catalog, cluster, StandardConvertletTable.INSTANCE, SqlToRelConverter.config());
        RelNode plan = rewrite(
                SUBQUERIES, converter.convertQuery(parse(sql), true, true).project());
        plan = RelDecorrelator.decorrelateQuery(plan, RelFactories.LOGICAL_BUILDER.create(cluster, null));
        plan = rewrite(JOIN_ORDER, plan);
        IMPLEMENTATIONS.forEach(volcano::addRule);
        volcano.setRoot(volcano.changeTraits(plan, plan.getTraitSet().replace(EnumerableConvention.INSTANCE)));
        return volcano.findBestExp();
    }

    private static SqlNode parse(String sql) {
        try {
            return SqlParser.create(sql, PARSER).parseStmtList().get(0);
        } catch (SqlParseException e) {
            throw new IllegalArgumentException(e);
        }
    }

    private static RelNode rewrite(HepProgram program, RelNode plan) {
        HepPlanner planner = new HepPlanner(program);
        planner.setRoot(plan);
        return planner.findBestExp();
    }

    /** A table's columns in Calcite's own types, with its statistic and without its rows. */
    private static final class PlainTable extends AbstractTable implements ScannableTable {
        private final RelDataType rowType;
        private final Statistic statistic;

        PlainTable(Table table, RelDataTypeFactory types) {
            RelDataTypeFactory.Builder columns = types.builder();
            table.getRowType(types)
                    .getFieldList()
                    .forEach(field -> columns.add(field.getName(), plain(field.getType(), types)));
            rowType = columns.build();
            statistic = table.getStatistic();
        }

        private static RelDataType plain(RelDataType type, RelDataTypeFactory types) {
            RelDataType plain = switch (type.getSqlTypeName()) {
                case DECIMAL -> types.createSqlType(type.getSqlTypeName(), type.getPrecision(), type.getScale());
                case CHAR, VARCHAR -> types.createSqlType(type.getSqlTypeName(), type.getPrecision());
                default -> types.createSqlType(type.getSqlTypeName());
            };
            return types.createTypeWithNullability(plain, type.isNullable());
        }

        @Override
        public RelDataType getRowType(RelDataTypeFactory types) {
            return rowType;
        }

        @Override
        public Statistic getStatistic() {
            return statistic;
        }

        @Override
        public Enumerable<@Nullable Object[]> scan(DataContext context) {
            return Linq4j.emptyEnumerable();
        }
    }
}
