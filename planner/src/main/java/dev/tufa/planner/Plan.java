package dev.tufa.planner;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.tufa.cost.Cost;
import dev.tufa.enforcers.PhysicalRel;
import dev.tufa.metadata.Source;
import dev.tufa.metadata.Subplan;
import dev.tufa.rules.physical.PlanNodes;
import dev.tufa.rules.physical.SharedScan;
import dev.tufa.rules.rewrite.scalar.ValueRange;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What the {@link Optimizer} found.
 *
 * @param roots one for each logical root, each yielding a single stream
 * @param exact whether every join order was weighed, rather than found by a heuristic
 * @param facts what must still be true of the tables for this plan to give right answers
 * @param firedRules the names of the rules that changed the plan
 * @param sources where the nodes' estimates came from
 * @param subplans the names under which history keeps the nodes' true rows
 */
public record Plan(
        List<PhysicalRel> roots,
        double planningMillis,
        boolean exact,
        List<ValueRange> facts,
        Set<String> firedRules,
        Map<PhysicalRel, Source> sources,
        Map<PhysicalRel, Subplan> subplans) {
    /** The root of a plan that has just one. */
    public PhysicalRel root() {
        return requireNonNull(Iterables.getOnlyElement(roots));
    }

    /** Every node once, inputs and shared subplans before their readers. */
    public List<PhysicalRel> nodes() {
        return PlanNodes.of(roots);
    }

    /** The cost of all the roots. */
    public Cost cost() {
        return nodes().stream().map(PhysicalRel::ownCost).reduce(Cost.ZERO, Cost::plus);
    }

    Plan withoutSubplans() {
        return new Plan(roots, planningMillis, exact, facts, firedRules, sources, Map.of());
    }

    /** Each node's cost with that of its inputs. A shared subplan is charged to its first reader. */
    static Map<PhysicalRel, Cost> totalCosts(List<PhysicalRel> nodes) {
        Map<PhysicalRel, Cost> costs = new HashMap<>();
        Set<PhysicalRel> charged = new HashSet<>();
        for (PhysicalRel node : nodes) {
            Cost cost = node.ownCost();
            for (PhysicalRel input : node instanceof SharedScan scan ? List.of(scan.source()) : node.inputs()) {
                if (charged.add(input)) {
                    cost = cost.plus(requireNonNull(costs.get(input)));
                }
            }
            costs.put(node, cost);
        }
        return costs;
    }
}
