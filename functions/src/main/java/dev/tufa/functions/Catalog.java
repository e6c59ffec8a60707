package dev.tufa.functions;

import dev.tufa.functions.number.Decimals;
import dev.tufa.functions.number.Integers;
import dev.tufa.functions.text.Letters;
import dev.tufa.functions.text.LikePattern;
import dev.tufa.functions.text.Texts;
import dev.tufa.functions.time.Clocks;
import dev.tufa.functions.time.DateArithmetic;
import dev.tufa.functions.time.Extraction;
import dev.tufa.functions.time.Intervals;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The functions and operators by name. Each topic's {@link Signature} lines are a compile-time constant, so that listing
 * them initializes no class, and a line is only parsed when its name is called.
 */
final class Catalog {
    private record Line(Class<?> owner, String text) {}

    private static final Map<String, List<Line>> LINES = new HashMap<>();
    private static final Map<String, List<Signature>> PARSED = new ConcurrentHashMap<>();

    static {
        add(Conditionals.class, Conditionals.SIGNATURES);
        add(Integers.class, Integers.SIGNATURES);
        add(Decimals.class, Decimals.SIGNATURES);
        add(Texts.class, Texts.SIGNATURES);
        add(LikePattern.class, LikePattern.SIGNATURES);
        add(DateArithmetic.class, DateArithmetic.SIGNATURES);
        add(Intervals.class, Intervals.SIGNATURES);
        add(Extraction.class, Extraction.SIGNATURES);
        add(Letters.class, Letters.SIGNATURES);
        add(Clocks.class, Clocks.SIGNATURES);
    }

    private Catalog() {}

    private static void add(Class<?> owner, String signatures) {
        for (String text : signatures.strip().split("\n", -1)) {
            Line line = new Line(owner, text);
            for (String name : text.substring(0, text.indexOf('(')).split(",", -1)) {
                LINES.putIfAbsent(name, new ArrayList<>());
                LINES.get(name).add(line);
            }
        }
    }

    static Set<String> names() {
        return LINES.keySet();
    }

    /** The overloads of a name, in the order in which they win a tie. */
    static List<Signature> overloads(String name) {
        List<Line> lines = LINES.get(name);
        if (lines == null) {
            return List.of();
        }
        return PARSED.computeIfAbsent(name, unused -> {
            List<Signature> signatures = new ArrayList<>();
            for (Line line : lines) {
                signatures.add(new Signature(line.owner(), line.text()));
            }
            return signatures;
        });
    }
}
