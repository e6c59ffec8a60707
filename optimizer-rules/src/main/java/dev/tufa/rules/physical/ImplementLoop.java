package dev.tufa.rules.physical;

import dev.tufa.cost.Cost;
import dev.tufa.enforcers.Estimate;
import dev.tufa.enforcers.Group;
import dev.tufa.enforcers.Input;
import dev.tufa.enforcers.Memo;
import dev.tufa.enforcers.PhysicalRel;
import dev.tufa.spi.rel.RecursiveUnion;
import dev.tufa.traits.Traits;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Correlate;

/** Implements the operators that run their second input many times. Both work in one partition. */
final class ImplementLoop {
    private ImplementLoop() {}

    static Group recursion(Memo memo, Estimate estimate, RecursiveUnion union, Input seed, Input step) {
        Group group = memo.newGroup(estimate);
        List<RelNode> inputs = List.of(seed.require(Traits.SINGLE), step.require(Traits.SINGLE));
        PhysicalRel.Header header = group.header(Traits.SINGLE, memo.costs().buffer(estimate.size()), inputs);
        return group.add(new PhysicalRecursiveUnion(header, union.all(), union.workTableId()));
    }

    static Group apply(Memo memo, Estimate estimate, Correlate correlate, Input outer, Input body) {
        Group group = memo.newGroup(estimate);
        List<RelNode> inputs = List.of(outer.require(Traits.SINGLE), body.require(Traits.SINGLE));
        Cost cost = memo.costs().repeat(memo.bestCost(inputs.get(1)), outer.rows(), estimate.rows());
        return group.add(new Apply(
                group.header(Traits.SINGLE, cost, inputs), correlate.getJoinType(), correlate.getCorrelationId()));
    }
}
