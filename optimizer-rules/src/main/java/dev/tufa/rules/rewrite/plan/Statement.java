package dev.tufa.rules.rewrite.plan;

import com.google.common.collect.Lists;
import dev.tufa.rules.rewrite.scalar.Expressions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** The roots of a statement, together with the shared plans that they read. */
public final class Statement {
    private final List<Relation> roots;

    public Statement(List<Relation> roots) {
        this.roots = new ArrayList<>(roots);
    }

    public List<Relation> roots() {
        return Collections.unmodifiableList(roots);
    }

    /** The shared plans in use, each after all those that read it. */
    public List<SharedPlan> sharedPlans() {
        Set<SharedPlan> readFirst = new LinkedHashSet<>();
        roots.forEach(root -> addShared(root.plan(), readFirst));
        return Lists.reverse(List.copyOf(readFirst));
    }

    private static void addShared(Plan plan, Set<SharedPlan> found) {
        plan.forEach(node -> {
            if (node instanceof SharedScan scan && !found.contains(scan.shared)) {
                addShared(scan.shared.body(), found);
                found.add(scan.shared);
            }
        });
    }

    /** The roots' plans and the shared plans' bodies. */
    public List<Plan> plans() {
        return Expressions.concat(
                Lists.transform(roots, Relation::plan), Lists.transform(sharedPlans(), SharedPlan::body));
    }

    /** Changes every plan, each after the shared plans that it reads. */
    public void replaceAll(UnaryOperator<Plan> change) {
        for (SharedPlan shared : Lists.reverse(sharedPlans())) {
            shared.replaceBody(change.apply(shared.body()));
        }
        replaceRoots(root -> root.with(change.apply(root.plan())));
    }

    public void replaceRoots(UnaryOperator<Relation> change) {
        roots.replaceAll(change);
    }
}
