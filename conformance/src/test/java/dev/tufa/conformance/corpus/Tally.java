package dev.tufa.conformance.corpus;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Counts queries by how Tufa's outcome relates to the corpus's answer and to PostgreSQL's outcome. */
final class Tally {
    static final String RIGHT = "the corpus's answer";

    private final Map<String, Integer> counts = new TreeMap<>();
    private final List<String> faults = new ArrayList<>();

    void right() {
        counts.merge(RIGHT, 1, Integer::sum);
    }

    /** Only PostgreSQL's agreement excuses an outcome other than the corpus's. */
    void differs(String sql, Outcome tufa, Outcome postgres) {
        String verdict = verdict(tufa, postgres);
        counts.merge(verdict, 1, Integer::sum);
        if (verdict.startsWith("FAULT")) {
            faults.add(sql.strip() + "\n    Tufa: " + tufa + "\n    PostgreSQL: " + postgres);
        }
    }

    private static String verdict(Outcome tufa, Outcome postgres) {
        if (tufa.refusal() == null) {
            if (postgres.refusal() != null) {
                return "FAULT: another answer, where PostgreSQL refuses with "
                        + postgres.refusal().getSQLState();
            }
            return tufa.values().equals(postgres.values())
                    ? "another answer, the same as PostgreSQL's"
                    : "FAULT: a wrong answer";
        }
        String state = tufa.refusal().getSQLState();
        if (postgres.refusal() == null || state.startsWith("XX")) {
            return "FAULT: refused with " + state;
        }
        String theirs = postgres.refusal().getSQLState();
        return "refused with " + state
                + (state.equals(theirs) ? ", as by PostgreSQL" : ", and by PostgreSQL with " + theirs);
    }

    int total() {
        return counts.values().stream().mapToInt(Integer::intValue).sum();
    }

    List<String> verdicts() {
        return List.copyOf(counts.keySet());
    }

    List<String> faults() {
        return faults;
    }

    @Override
    public String toString() {
        return counts.entrySet().stream()
                .map(count -> "%8d  %s%n".formatted(count.getValue(), count.getKey()))
                .collect(Collectors.joining());
    }
}
