package dev.tufa.planner;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.collect.Lists;
import dev.tufa.enforcers.Exchange;
import dev.tufa.enforcers.PhysicalRel;
import dev.tufa.enforcers.PhysicalSort;
import dev.tufa.rules.physical.HashJoin;
import dev.tufa.rules.physical.PhysicalVerifier;
import dev.tufa.traits.Distribution;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.junit.jupiter.api.Test;

/** The verifier must notice plans that would give wrong answers. Each case damages a sound plan. */
class PhysicalVerifierTest {
    private static PhysicalRel plan(String sql) {
        return Shop.plan(sql, Shop.cluster().partitions(4).broadcastLimit(0)).root();
    }

    private static PhysicalRel damage(PhysicalRel node, UnaryOperator<PhysicalRel> change) {
        List<RelNode> inputs = node.inputs().stream()
                .<RelNode>map(input -> damage(input, change))
                .toList();
        return change.apply(node.copy(node.getTraitSet(), inputs));
    }

    private static PhysicalRel withDistribution(PhysicalRel node, Distribution distribution) {
        return node.copy(node.getTraitSet().replace(distribution), node.getInputs());
    }

    private static String fault(String sql, UnaryOperator<PhysicalRel> change) {
        List<PhysicalRel> damaged = List.of(damage(plan(sql), change));
        return assertThrows(IllegalStateException.class, () -> PhysicalVerifier.verify(damaged))
                .getMessage();
    }

    private static boolean isShuffle(PhysicalRel node) {
        return node instanceof Exchange exchange && exchange.kind() == Exchange.Kind.HASH;
    }

    @Test
    void aMissingShuffle() {
        assertThat(
                fault(
                        "select rank() over (partition by i_order order by i_price) from items",
                        node -> isShuffle(node) ? node.input(0) : node),
                containsString("reads a group from several partitions"));
    }

    @Test
    void keysHashedInAnotherOrder() {
        String sql = "select i_price, f_amount from items join refunds on i_order = f_order and i_product = f_product";
        UnaryOperator<PhysicalRel> reverseItems = node -> isShuffle(node) && node.rows() == 4e9
                ? withDistribution(
                        node,
                        Distribution.hash(Lists.reverse(node.distribution().keys())))
                : node;
        assertThat(fault(sql, reverseItems), containsString("not hashed on paired keys"));
    }

    @Test
    void aFullJoinThatClaimsToKeepItsKey() {
        UnaryOperator<PhysicalRel> claim = node ->
                node instanceof HashJoin ? withDistribution(node, node.input(0).distribution()) : node;
        assertThat(
                fault("select o_total, i_price from orders full join items on o_id = i_order", claim),
                containsString("claims a distribution that it lacks"));
    }

    @Test
    void aMergeOfUnsortedPartitions() {
        assertThat(
                fault(
                        "select o_id from orders order by o_total",
                        node -> node instanceof PhysicalSort ? node.input(0) : node),
                containsString("claims an order that it lacks"));
    }
}
