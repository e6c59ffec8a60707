package dev.tufa.cost;

import java.util.SplittableRandom;

/**
 * Scrambles costs, so that tests and benchmarks meet plans that never win otherwise. The seed also picks the strength:
 * some seeds only break near ties, and others move a cost a thousandfold.
 */
public final class CostNoise {
    private static final double WEAKEST = 1.5;
    private static final double STRONGEST = 1_000;

    private final SplittableRandom random;
    private final double strength;

    /** @param seed 0 for no noise */
    public CostNoise(long seed) {
        random = new SplittableRandom(seed);
        strength = seed == 0 ? 1 : WEAKEST * Math.pow(STRONGEST / WEAKEST, random.nextDouble());
    }

    public double apply(double cost) {
        return strength == 1 ? cost : cost * Math.pow(strength, random.nextDouble(-1, 1));
    }
}
