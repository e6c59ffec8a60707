package dev.tufa.traits;

import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelTraitDef;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/** Declares {@link Distribution} to the planner. It converts nothing: each requirement brings its own enforcers. */
final class DistributionTraitDef extends RelTraitDef<Distribution> {
    @Override
    public Class<Distribution> getTraitClass() {
        return Distribution.class;
    }

    @Override
    public String getSimpleName() {
        return "distribution";
    }

    @Override
    public @Nullable RelNode convert(RelOptPlanner planner, RelNode rel, Distribution to, boolean allowInfiniteCost) {
        return null;
    }

    @Override
    public boolean canConvert(RelOptPlanner planner, Distribution from, Distribution to) {
        return false;
    }

    @Override
    public Distribution getDefault() {
        return Distribution.ANY;
    }
}
