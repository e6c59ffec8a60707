package dev.tufa.cost;

import org.apache.calcite.plan.RelOptCostFactory;

/** Makes a profile's costs for Calcite. */
public record ProfileCostFactory(CostProfile profile) implements RelOptCostFactory {
    @Override
    public Cost makeCost(double rows, double cpu, double io) {
        return profile.cost(cpu, io, rows, 0, 0);
    }

    @Override
    public Cost makeHugeCost() {
        return makeCost(0, 1e250, 0);
    }

    @Override
    public Cost makeInfiniteCost() {
        return Cost.INFINITE;
    }

    @Override
    public Cost makeTinyCost() {
        return makeCost(0, 1, 0);
    }

    @Override
    public Cost makeZeroCost() {
        return Cost.ZERO;
    }
}
