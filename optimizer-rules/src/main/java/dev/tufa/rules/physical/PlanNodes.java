package dev.tufa.rules.physical;

import dev.tufa.enforcers.Exchange;
import dev.tufa.enforcers.PhysicalRel;
import dev.tufa.traits.Distribution;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Walks finished plans. */
public final class PlanNodes {
    private PlanNodes() {}

    /** Every node once, inputs and shared subplans before their readers. */
    public static List<PhysicalRel> of(List<PhysicalRel> roots) {
        Set<PhysicalRel> nodes = new LinkedHashSet<>();
        roots.forEach(root -> collect(root, nodes));
        return List.copyOf(nodes);
    }

    private static void collect(PhysicalRel node, Set<PhysicalRel> nodes) {
        if (nodes.contains(node)) {
            return;
        }
        if (node instanceof SharedScan scan) {
            collect(scan.source(), nodes);
        }
        for (PhysicalRel input : node.inputs()) {
            collect(input, nodes);
        }
        nodes.add(node);
    }

    /** The inputs that a node needs hashed, and that come hashed from an Exchange made for an earlier operator. */
    public static List<PhysicalRel> reusedShuffles(PhysicalRel node) {
        boolean needsHashing = node instanceof PhysicalWindow
                || (node instanceof HashAggregate aggregate && aggregate.phase() == HashAggregate.Phase.SINGLE)
                || (node instanceof HashJoin join
                        && !join.build().distribution().is(Distribution.Kind.BROADCAST));
        return needsHashing
                ? node.inputs().stream().filter(PlanNodes::hashedEarlier).toList()
                : List.of();
    }

    private static boolean hashedEarlier(PhysicalRel input) {
        if (input instanceof Exchange || input.distribution().keys().isEmpty()) {
            return false;
        }
        boolean passesOn =
                input instanceof PhysicalProject || input instanceof PhysicalFilter || input instanceof UnionAll;
        return !passesOn || input.inputs().stream().anyMatch(PlanNodes::hashedEarlier);
    }
}
