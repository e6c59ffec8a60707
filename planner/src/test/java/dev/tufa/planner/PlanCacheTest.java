package dev.tufa.planner;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.not;
import static org.hamcrest.Matchers.sameInstance;

import dev.tufa.metadata.History;
import dev.tufa.metadata.StatisticsStore;
import dev.tufa.spi.Cancellation;
import dev.tufa.spi.rex.CalciteEvaluator;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.tools.Frameworks;
import org.junit.jupiter.api.Test;

class PlanCacheTest {
    private final SchemaPlus schema = Frameworks.createRootSchema(false);
    private final StatisticsStore statistics = new StatisticsStore();
    private final Optimizer optimizer = new Optimizer(statistics, new History());
    private final PlanCache<String> cache =
            new PlanCache<>(optimizer, (plan, settings) -> Explain.of(plan).shape());
    private final OptimizerSettings.Builder settings = Shop.local().threads(1);
    private Events events = store(new Events(1, 10_000));

    private Events store(Events snapshot) {
        schema.add("events", snapshot);
        return snapshot;
    }

    private PlanCache.Use<String> plan(String sql) {
        RelNode root = Shop.logical(schema, sql);
        return cache.plan(
                root, new CalciteEvaluator(root.getCluster().getRexBuilder()), settings.build(), new Cancellation());
    }

    private PlanCache.Use<String> where(String condition) {
        return plan("select id from events where " + condition);
    }

    @Test
    void otherConstantsBecomeParameters() {
        assertThat(where("kind = 1").prepared(), is("Scan events where kind = 1"));
        assertThat(where("kind = 1").hit(), is(true));
        assertThat(where("kind = 2").hit(), is(false));

        PlanCache.Use<String> third = where("kind = 1 + 2");
        assertThat(third.hit(), is(true));
        assertThat(third.prepared(), is("Scan events where kind = ?1"));
        assertThat(third.parameters(), contains(3L));
    }

    @Test
    void operandsBecomeParametersOnceTheyChange() {
        String sql = "select id * %s from events where kind = %s";
        plan(sql.formatted(2, 1));
        plan(sql.formatted(2, 3));
        assertThat(plan(sql.formatted(2, 4)).parameters(), contains(4L));

        assertThat(plan(sql.formatted(5, 4)).hit(), is(false));
        PlanCache.Use<String> use = plan(sql.formatted("(3 + 4)", 1));
        assertThat(use.hit(), is(true));
        assertThat(use.parameters(), contains(1L, 7L));
    }

    @Test
    void aDivisorInAConditionStaysALiteral() {
        for (int divisor = 2; divisor < 6; divisor++) {
            assertThat(where("id / " + divisor + " = kind").parameters(), is(empty()));
        }
    }

    @Test
    void whatWasFoldedFromOneValueIsNotUsedForAnother() {
        int[][] bounds = {{5, 2}, {2, 5}, {3, 3}, {6, 1}, {4, 4}, {1, 6}};
        for (int[] bound : bounds) {
            PlanCache.Use<String> use = where("kind >= " + bound[0] + " and kind <= " + bound[1]);
            String run = use.prepared();
            for (int i = 0; i < use.parameters().size(); i++) {
                run = run.replace("?" + (i + 1), use.parameters().get(i).toString());
            }
            if (bound[0] <= bound[1] || !run.equals("Values none")) {
                assertThat(run, is("Scan events where kind >= " + bound[0] + " AND kind <= " + bound[1]));
            }
        }
    }

    @Test
    void constantsThatRemoveWorkStayConstants() {
        String sql =
                "select id from (select id, 1 part from events union all select kind, 2 from events) where part = ";
        for (int part : new int[] {1, 2, 1, 2}) {
            assertThat(plan(sql + part).prepared(), is("Scan events"));
        }
    }

    @Test
    void aValueOfQuiteAnotherSelectivityIsPlannedAfresh() {
        where("id < 100");
        where("id < 110");
        assertThat(where("id < 120").hit(), is(true));
        assertThat(where("id < 9000").hit(), is(false));
        assertThat(where("id < 8000").hit(), is(true));
        assertThat(where("id < 105").hit(), is(true));
    }

    @Test
    void aFewMoreRowsKeepThePlanButNotItsSnapshot() {
        where("kind = 1");
        Events planned = events;
        events = store(new Events(1, 10_010));
        PlanCache.Use<String> use = where("kind = 1");
        assertThat(use.hit(), is(true));
        assertThat(use.current(planned), sameInstance(events));
        assertThat(use.plan().subplans(), is(Map.of()));
    }

    @Test
    void aFactThatNoLongerHoldsEndsThePlan() {
        String sql = "select a.id from events a join events b on a.id = b.kind where a.id + 1 > 5";
        assertThat(plan(sql).plan().facts(), not(empty()));
        assertThat(plan(sql).hit(), is(true));
        store(new Events(1, 10_010));
        assertThat(plan(sql).hit(), is(false));
    }

    @Test
    void anotherTableSizeOrSettingIsPlannedAfresh() {
        where("kind = 1");
        store(new Events(1, 50_000));
        assertThat(where("kind = 1").hit(), is(false));
        store(new Events(2, 50_000));
        assertThat(where("kind = 1").hit(), is(false));
        settings.partitions(3);
        assertThat(where("kind = 1").hit(), is(false));
        assertThat(where("kind = 1").hit(), is(true));
    }

    @Test
    void newStatisticsOrHistoryEndThePlan() {
        where("kind = 1");
        statistics.analyze(events);
        assertThat(where("kind = 1").hit(), is(false));
        Plan plan = where("kind = 1").plan();

        optimizer.learn(where("kind <> 5").plan(), node -> OptionalLong.of(7));
        assertThat(where("kind = 1").hit(), is(true));

        optimizer.learn(plan, node -> OptionalLong.of(7_000));
        PlanCache.Use<String> taught = where("kind = 1");
        assertThat(taught.hit(), is(false));
        assertThat(taught.plan().root().rows(), is(7_000.0));
    }

    @Test
    void aSubqueryIsPartOfTheKey() {
        where("kind in (select id from events where kind in (1, 2))");
        assertThat(where("kind in (select id from events where kind in (1, 2))").hit(), is(true));
        assertThat(where("kind in (select id from events where kind in (1, 3))").hit(), is(false));
        assertThat(
                where("kind in (select kind from events where kind in (1, 3))").hit(), is(false));
    }
}
