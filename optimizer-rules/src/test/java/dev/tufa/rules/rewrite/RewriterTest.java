package dev.tufa.rules.rewrite;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.hasItem;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.not;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.tufa.spi.Cancellation;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import dev.tufa.spi.rex.CalciteEvaluator;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.tools.Frameworks;
import org.apache.calcite.tools.Planner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The rewriter on stock Calcite's plans. The text cases in {@code conformance} check each rule's answers. */
class RewriterTest {
    private static final String CORRELATED = "select a from t where exists (select 1 from t u where u.b = t.a)";

    private final List<String> fired = new ArrayList<>();
    private final Cancellation cancellation = new Cancellation();

    @ParameterizedTest
    @ValueSource(
            strings = {
                CORRELATED,
                "select a, (select avg(b) from t u where u.a < t.a) from t",
                "select a from t where b not in (select b from t u where u.a = t.a) or a > all (select b from t)",
                "select a, b, grouping(a), count(distinct b), sum(b) from t group by cube (a, b)",
                "select a, avg(b) from t group by rollup (a)",
                "select a, rank() over (partition by a order by b), sum(b) over () from t",
                "select a from t intersect all select b from t except select 1 from t",
                "select * from t left join lateral (select b from t u where u.a = t.b order by b limit 2) on true"
            })
    void givesAValidPlanWithNoCorrelation(String sql) throws Exception {
        RelNode original = translate(sql);
        RelNode rewritten = rewrite(original, Set.of());
        PlanVerifier.verify(rewritten, original);
        assertThat(RelOptUtil.toString(rewritten), not(containsString("Correlate")));
        PlanVerifier.verify(rewrite(original, Set.copyOf(Rewriter.ruleNames())), original);
    }

    @Test
    void aDisabledRuleDoesNotFire() throws Exception {
        rewrite(translate(CORRELATED), Set.of("HoistCorrelation"));
        assertThat(fired, not(hasItem("HoistCorrelation")));
        assertThat(fired, hasItem("UnnestWithDomain"));
    }

    @Test
    void stopsWhenCancelled() throws Exception {
        RelNode plan = translate(CORRELATED);
        cancellation.cancel();
        assertThat(
                assertThrows(TufaException.class, () -> rewrite(plan, Set.of())).state(), is(SqlState.QUERY_CANCELED));
    }

    @Test
    void theVerifierRefusesWhatWasNotRewritten() throws Exception {
        assertThat(fault(translate("select a from t")), containsString("is not a rewritten operator"));
        assertThat(fault(translate("select exists (values (1))")), containsString("should have been rewritten"));
    }

    @Test
    void theVerifierRefusesALooseCorrelation() throws Exception {
        RelNode plan = rewrite(translate(CORRELATED), Set.copyOf(Rewriter.ruleNames()));
        while (plan.getInputs().size() == 1) {
            plan = plan.getInput(0);
        }
        assertThat(fault(plan.getInput(1)), containsString("a correlation variable that nothing sets"));
    }

    @Test
    void theVerifierRefusesChangedColumns() throws Exception {
        RelNode plan = rewrite(translate("select a from t"), Set.of());
        RelNode other = translate("select a, b from t");
        assertThat(
                assertThrows(IllegalStateException.class, () -> PlanVerifier.verify(plan, other))
                        .getMessage(),
                containsString("has row type"));
    }

    private static String fault(RelNode plan) {
        return assertThrows(IllegalStateException.class, () -> PlanVerifier.verify(plan))
                .getMessage();
    }

    private RelNode rewrite(RelNode plan, Set<String> disabled) {
        CalciteEvaluator evaluator = new CalciteEvaluator(plan.getCluster().getRexBuilder());
        return new Rewriter(evaluator, disabled, cancellation, fired::add)
                .rewrite(List.of(plan))
                .roots()
                .get(0);
    }

    private static RelNode translate(String sql) throws Exception {
        SchemaPlus schema = Frameworks.createRootSchema(false);
        schema.add("T", new AbstractTable() {
            @Override
            public RelDataType getRowType(RelDataTypeFactory types) {
                return types.builder()
                        .add("A", SqlTypeName.INTEGER)
                        .add("B", SqlTypeName.INTEGER)
                        .nullable(true)
                        .build();
            }
        });
        try (Planner planner = Frameworks.getPlanner(
                Frameworks.newConfigBuilder().defaultSchema(schema).build())) {
            return planner.rel(planner.validate(planner.parse(sql))).project();
        }
    }
}
