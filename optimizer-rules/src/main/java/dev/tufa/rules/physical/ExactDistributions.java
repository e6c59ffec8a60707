package dev.tufa.rules.physical;

import dev.tufa.enforcers.PhysicalRel;
import dev.tufa.traits.Distribution;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;

/**
 * The search may only know that a node's rows are grouped on some columns. Once its input is chosen, the node is hashed
 * on certain ones, and this says which.
 */
final class ExactDistributions {
    private ExactDistributions() {}

    static PhysicalRel label(PhysicalRel root) {
        return label(root, PhysicalVerifier.distributions(root));
    }

    private static PhysicalRel label(PhysicalRel node, Function<PhysicalRel, Distribution> actual) {
        List<RelNode> inputs = new ArrayList<>();
        for (PhysicalRel input : node.inputs()) {
            inputs.add(label(input, actual));
        }
        boolean vague = node.distribution().is(Distribution.Kind.GROUPED);
        return node.copy(vague ? node.getTraitSet().replace(actual.apply(node)) : node.getTraitSet(), inputs);
    }
}
