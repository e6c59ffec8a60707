package dev.tufa.planner;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.everyItem;
import static org.hamcrest.Matchers.greaterThan;
import static org.hamcrest.Matchers.hasSize;
import static org.hamcrest.Matchers.instanceOf;
import static org.hamcrest.Matchers.is;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.tufa.enforcers.PhysicalRel;
import dev.tufa.rules.physical.HashJoin;
import dev.tufa.rules.physical.NestedLoopJoin;
import dev.tufa.rules.physical.PhysicalJoin;
import dev.tufa.rules.physical.PhysicalProject;
import dev.tufa.rules.physical.PhysicalScan;
import dev.tufa.spi.Cancellation;
import dev.tufa.spi.TufaException;
import dev.tufa.spi.rel.CommonTable;
import dev.tufa.traits.Distribution;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OptimizerTest {
    private static final String CUSTOMER_REGIONS =
            "select c_balance, r_size from customers join regions on c_region = r_id";

    private static PhysicalJoin onlyJoin(Plan plan) {
        List<PhysicalRel> joins =
                plan.nodes().stream().filter(PhysicalJoin.class::isInstance).toList();
        assertThat(joins, hasSize(1));
        return (PhysicalJoin) joins.get(0);
    }

    @Test
    void oneThreadNeedsNoExchange() {
        String sql =
                "select c_region, count(*) from customers join orders on c_id = o_customer group by c_region order by 2";
        assertThat(Shop.lines(Shop.plan(sql, Shop.local().threads(1)), "Exchange"), empty());
        assertThat(Shop.lines(Shop.plan(sql, Shop.local().partitions(1)), "Exchange"), empty());
    }

    @Test
    void aSmallTableIsBroadcastUnlessTheLimitForbidsIt() {
        PhysicalJoin join = onlyJoin(Shop.plan(CUSTOMER_REGIONS, Shop.cluster()));
        assertThat(join.build().distribution(), is(Distribution.BROADCAST));
        assertThat(join.build().rows(), is(20.0));
        assertThat(
                Shop.lines(Shop.plan(CUSTOMER_REGIONS, Shop.cluster().broadcastLimit(0)), "Exchange broadcast"),
                empty());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select r_size, c_balance from regions left join customers on c_region = r_id",
                "select r_size, c_balance from regions full join customers on c_region = r_id",
                "select r_size from regions where r_size = 1 or exists (select 1 from customers where c_region = r_id)",
                "select r_size from regions where not exists (select 1 from customers where c_region = r_id)"
            })
    void onlyThreadsCanShareABuildSideWhoseUnmatchedRowsAreKept(String sql) {
        PhysicalJoin local = onlyJoin(Shop.plan(sql, Shop.local()));
        assertThat(local.build().rows(), is(20.0));
        assertThat(local.build().distribution(), is(Distribution.BROADCAST));

        PhysicalJoin cluster = onlyJoin(Shop.plan(sql, Shop.cluster()));
        assertThat(cluster.build().distribution().kind(), is(Distribution.Kind.HASH));
    }

    @Test
    void notInSeesItsWholeSubqueryWhateverTheBroadcastLimit() {
        String sql = "select c_id from customers where c_region not in (select i_day from items)";
        HashJoin join = (HashJoin) onlyJoin(Shop.plan(sql, Shop.cluster().broadcastLimit(0)));
        assertThat(join.nullAware(), is(true));
        assertThat(join.build().distribution(), is(Distribution.BROADCAST));
    }

    @Test
    void aFullJoinWithNoEqualityIsGathered() {
        String sql = "select r_size, c_balance from regions full join customers on c_region < r_id";
        PhysicalJoin join = onlyJoin(Shop.plan(sql, Shop.cluster()));
        assertThat(join, instanceOf(NestedLoopJoin.class));
        assertThat(join.distribution(), is(Distribution.SINGLE));
    }

    @Test
    void aJoinOnExpressionsIsHashed() {
        String sql = "select c_balance, r_size from customers left join regions on c_region + 1 = r_id * 2";
        Plan plan = Shop.plan(sql, Shop.local());
        assertThat(onlyJoin(plan), instanceOf(HashJoin.class));
        assertThat(plan.root().getRowType().getFieldCount(), is(2));
    }

    @Test
    void theOperandsOfAnInequalityJoinBecomeColumns() {
        String sql =
                "select c_id, r_id from customers left join regions on r_size > coalesce(c_balance, 0) and c_id <> r_id";
        Plan plan = Shop.plan(sql, Shop.local());

        RexCall bound =
                (RexCall) RelOptUtil.conjunctions(onlyJoin(plan).residual()).get(0);
        assertThat(bound.getOperands(), everyItem(instanceOf(RexInputRef.class)));
    }

    @Test
    void aClusterSortsAndLimitsEachPartitionBeforeGathering() {
        Plan plan =
                Shop.plan("select o_id, o_total from orders order by o_total desc limit 10 offset 5", Shop.cluster());
        assertThat(Explain.of(plan).shape(), is("""
                Limit 10 offset 5
                  Exchange gather, merging by o_total DESC
                    TopN 15 by o_total DESC
                      Scan orders"""));
    }

    @Test
    void anOrderSurvivesTheLossOfItsColumnWhateverTheCosts() {
        for (int seed = 1; seed <= 20; seed++) {
            Plan plan = Shop.plan(
                    "select o_id + 1 from orders order by o_total",
                    Shop.cluster().costNoiseSeed(seed));
            PhysicalRel node = plan.root();
            while (node instanceof PhysicalProject) {
                node = node.input(0);
            }
            assertThat(node.traits().ordered(), is(true));
            assertThat(node.distribution(), is(Distribution.SINGLE));
        }
    }

    @Test
    void noiseReachesManyPlansAndEachIsSound() {
        RelNode query = Shop.logical("""
                select o_id, i_product, max(i_price + f_amount + c_balance) m
                from orders join items on o_id = i_order join customers on c_id = o_customer
                left join refunds on f_order = i_order and f_product = i_product
                group by o_id, i_product order by m limit 5""");
        Set<String> shapes = new HashSet<>();
        for (int seed = 1; seed <= 60; seed++) {
            OptimizerSettings.Builder settings =
                    (seed % 2 == 0 ? Shop.cluster() : Shop.local()).partitions(seed % 3 * 7);
            shapes.add(Explain.of(Shop.plan(List.of(query), settings.costNoiseSeed(seed), new Cancellation()))
                    .shape());
        }
        assertThat(shapes.size(), greaterThan(20));
    }

    @Test
    void rootsShareACommonTable() {
        RelNode body = Shop.logical("select o_customer, sum(o_total) from orders group by o_customer");
        CommonTable.Definition totals =
                new CommonTable.Definition(0, "totals", body, CommonTable.Materialization.ALWAYS);
        Plan plan =
                Shop.plan(List.of(new CommonTable(totals), new CommonTable(totals)), Shop.local(), new Cancellation());
        assertThat(plan.roots(), hasSize(2));
        assertThat(Shop.lines(plan, "SharedScan"), hasSize(2));
        assertThat(plan.nodes().stream().filter(PhysicalScan.class::isInstance).toList(), hasSize(1));
    }

    @Test
    void aCancelledStatementStopsPlanning() {
        Cancellation cancellation = new Cancellation();
        cancellation.cancel();
        List<RelNode> roots = List.of(Shop.logical(CUSTOMER_REGIONS));
        assertThrows(TufaException.class, () -> Shop.plan(roots, Shop.local(), cancellation));
    }
}
