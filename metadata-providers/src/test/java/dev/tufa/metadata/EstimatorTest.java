package dev.tufa.metadata;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.closeTo;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.nullValue;

import dev.tufa.spi.rex.CalciteEvaluator;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.Statistic;
import org.apache.calcite.schema.Statistics;
import org.apache.calcite.schema.Table;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.tools.Frameworks;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;
import org.junit.jupiter.api.Test;

/** Uses the estimator as another engine built on Calcite would. */
class EstimatorTest {
    private final SchemaPlus schema = Frameworks.createRootSchema(false);
    private final RelBuilder builder = RelBuilder.create(
            Frameworks.newConfigBuilder().defaultSchema(schema).build());
    private final RexBuilder rex = builder.getRexBuilder();
    private final Estimator estimator = new Estimator(new StatisticsStore(), new CalciteEvaluator(rex));
    private int tables;

    private RelNode scan(Table table) {
        schema.add("t" + ++tables, table);
        return builder.scan("t" + tables).build();
    }

    /** Two columns, a key on some of them, and no statistics. */
    private RelNode keyed(double rows, int... key) {
        return scan(new AbstractTable() {
            @Override
            public RelDataType getRowType(RelDataTypeFactory types) {
                return types.builder()
                        .add("c0", SqlTypeName.BIGINT)
                        .add("c1", SqlTypeName.BIGINT)
                        .build();
            }

            @Override
            public Statistic getStatistic() {
                return Statistics.of(rows, key.length == 0 ? List.of() : List.of(ImmutableBitSet.of(key)));
            }
        });
    }

    private RexNode column(int index) {
        return rex.makeInputRef(rex.getTypeFactory().createSqlType(SqlTypeName.BIGINT), index);
    }

    private RexNode equal(int a, int b) {
        return rex.makeCall(SqlStdOperatorTable.EQUALS, column(a), column(b));
    }

    private RelNode join(JoinRelType type, RelNode left, RelNode right, RexNode condition) {
        return LogicalJoin.create(left, right, List.of(), condition, Set.of(), type);
    }

    @Test
    void keysAloneShowThatTwoReferencesToASmallTableMultiply() {
        List<RelNode> customerSupplierNation = List.of(keyed(150_000, 0), keyed(10_000, 0), keyed(25, 0));
        JoinModel model = estimator.joinModel(customerSupplierNation, List.of(equal(1, 3), equal(3, 4)));
        assertThat(model.rows(0b011), closeTo(150_000 * 10_000 / 25.0, 1));
        assertThat(model.rows(0b101), closeTo(150_000, 1));
        assertThat(model.rows(0b111), closeTo(model.rows(0b011), 1));
    }

    @Test
    void anImpliedEqualityCountsOnce() {
        List<RelNode> relations = List.of(keyed(1000, 0), keyed(5000), keyed(7000));
        assertThat(
                estimator
                        .joinModel(relations, List.of(equal(0, 2), equal(2, 4), equal(0, 4)))
                        .rows(0b111),
                closeTo(35_000, 1));
    }

    @Test
    void aJoinOnACompositeKeyMatchesEachRowOnce() {
        List<RelNode> relations = List.of(
                scan(new FormulaTable(
                        60_000, List.of(row -> row % 2000, row -> (row % 2000 + row / 2000 % 4 * 25) % 100))),
                scan(new FormulaTable(8000, List.of(row -> row / 4, row -> (row / 4 + row % 4 * 25) % 100))));
        assertThat(
                estimator
                        .joinModel(relations, List.of(equal(0, 2), equal(1, 3)))
                        .rows(0b11),
                closeTo(60_000, 12_000));
    }

    @Test
    void aThousandRelationsDoNotOverflow() {
        List<RelNode> chain =
                IntStream.range(0, 1000).mapToObj(i -> keyed(1e6, 0)).toList();
        JoinModel model = estimator.joinModel(
                chain,
                IntStream.range(1, 1000).mapToObj(i -> equal(2 * i - 1, 2 * i)).toList());
        BitSet all = new BitSet();
        all.set(0, 1000);
        assertThat(model.rows(all), closeTo(1e6, 1));
        assertThat(estimator.joinModel(chain, List.of()).rows(all), is(Estimate.MAX_ROWS));
    }

    @Test
    void uniquenessIsClaimedOnlyWhereItIsCertain() {
        RelNode orders = keyed(1000, 0);
        RelNode customers = keyed(100, 0);
        ImmutableBitSet order = ImmutableBitSet.of(0);
        ImmutableBitSet customer = ImmutableBitSet.of(2);
        assertThat(estimator.isUnique(join(JoinRelType.INNER, orders, customers, equal(1, 2)), order), is(true));
        assertThat(estimator.isUnique(join(JoinRelType.LEFT, orders, customers, equal(1, 2)), order), is(true));
        assertThat(estimator.isUnique(join(JoinRelType.INNER, orders, customers, equal(1, 2)), customer), is(false));
        assertThat(estimator.isUnique(join(JoinRelType.INNER, orders, customers, equal(1, 3)), order), is(false));
        assertThat(estimator.isUnique(join(JoinRelType.RIGHT, orders, customers, equal(1, 2)), order), is(false));
        assertThat(estimator.isUnique(scan(new FormulaTable(9, List.of(row -> row))), order), is(false));
    }

    @Test
    void aParameterIsEstimatedByItsValueWhereThatIsKnown() {
        RelNode table = scan(new FormulaTable(1000, List.of(row -> row < 900 ? 0 : row)));
        RelNode filter = LogicalFilter.create(
                table,
                rex.makeCall(
                        SqlStdOperatorTable.EQUALS,
                        rex.makeInputRef(table, 0),
                        rex.makeDynamicParam(column(0).getType(), 0)));
        assertThat(estimator.withParameters(List.of(0L)).rows(filter), closeTo(900, 0.1));
        assertThat(estimator.withParameters(List.of(950L)).rows(filter), closeTo(1, 0.1));
        assertThat(estimator.rows(filter), closeTo(1000 / 101.0, 0.1));
    }

    @Test
    void calciteAsksTheEstimatorForSizesAndItsOwnHandlersForTheRest() {
        RelNode table = scan(new FormulaTable(1000, List.of(row -> row % 7)));
        RelNode groups = builder.push(table)
                .aggregate(builder.groupKey(0), builder.count())
                .build();
        estimator.install(groups.getCluster());
        RelMetadataQuery query = groups.getCluster().getMetadataQuery();
        assertThat(query.getRowCount(groups), is(7.0));
        assertThat(query.getDistinctRowCount(table, ImmutableBitSet.of(0), null), is(7.0));
        assertThat(query.getAverageRowSize(groups), is(16.0));
        assertThat(query.getColumnOrigin(groups, 0).getOriginColumnOrdinal(), is(0));
    }

    @Test
    void historyCorrectsAJoinInAnyOrderAndTheJoinsThatHoldIt() {
        RelNode a = keyed(1000, 0);
        RelNode b = keyed(5000);
        History history = new History();
        Subplan seen = estimator.subplan(join(JoinRelType.INNER, a, b, equal(0, 2)));
        history.record(List.of(new History.Observation(seen, 5000, 50)));
        JoinModel model = estimator
                .withHistory(history)
                .joinModel(List.of(b, keyed(10, 0), a), List.of(equal(4, 0), equal(1, 2)));
        assertThat(model.rows(0b101), closeTo(50, 0.01));
        assertThat(model.rows(0b111), closeTo(50, 0.01));
        assertThat(model.rows(0b011), closeTo(5000, 0.01));
        assertThat(
                estimator.withHistory(history).rows(join(JoinRelType.INNER, a, b, equal(0, 3))), closeTo(5000, 0.01));
    }

    @Test
    void historyKeepsOnlyTheLatestSurprises() {
        History history = new History();
        history.record(List.of(new History.Observation(new Subplan(0, List.of()), 1000, 1500)));
        assertThat(history.isEmpty(), is(true));
        for (long i = 1; i <= 10_001; i++) {
            history.record(List.of(new History.Observation(new Subplan(i, List.of(i, i)), 1, 1000)));
        }
        assertThat(history.contradicts(new Subplan(2, List.of()), 1, 1), is(true));
        assertThat(history.contradicts(new Subplan(2, List.of()), 1, 2), is(false));
        assertThat(history.contradicts(new Subplan(2, List.of()), 900, 1), is(false));
        assertThat(history.rows(1), nullValue());
        assertThat(history.joinsLedBy(1), is(empty()));
        assertThat(history.rows(2).value(), is(1000.0));
    }
}
