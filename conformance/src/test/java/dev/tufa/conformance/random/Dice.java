package dev.tufa.conformance.random;

import java.util.List;
import java.util.SplittableRandom;

/** Seeded choices, fresh names, and a budget that keeps a query from growing without end. */
final class Dice {
    private final SplittableRandom random;
    private int budget;
    private int names;

    Dice(long seed) {
        random = new SplittableRandom(seed);
        budget = 1 + random.nextInt(random.nextInt(8) == 0 ? 12 : 5);
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    boolean percent(int chance) {
        return below(100) < chance;
    }

    <T> T pick(List<T> choices) {
        return choices.get(below(choices.size()));
    }

    String pick(String... choices) {
        return pick(List.of(choices));
    }

    /** Whether, with this chance, the query gets one more subquery or join. */
    boolean spend(int chance) {
        boolean granted = budget > 0 && percent(chance);
        budget -= granted ? 1 : 0;
        return granted;
    }

    String name(String prefix) {
        return prefix + ++names;
    }
}
