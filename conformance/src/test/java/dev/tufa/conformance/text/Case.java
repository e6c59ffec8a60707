package dev.tufa.conformance.text;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One block of a text test: comment lines, a directive, SQL and what is expected of it. {@code docs/testing.md} has the
 * format.
 *
 * @param line where the directive stands in its file
 * @param plan null when the case does not pin a plan
 * @param answer null for a statement
 */
record Case(
        int line, List<String> comments, List<String> directive, String sql, List<String> plan, List<String> answer) {
    private static final String PLAN = "---- plan";
    private static final String ANSWER = "----";
    private static final Pattern DIRECTIVE = Pattern.compile(
            "statement (ok|error( \\w{5}( .+)?)?)|query (rowsort|nosort)( exact| (fires|skips)=[\\w,]+)*");

    /** Blank lines separate blocks. */
    static List<Case> parse(List<String> lines) {
        List<Case> cases = new ArrayList<>();
        List<String> comments = new ArrayList<>();
        for (int i = 0; i < lines.size(); i++) {
            if (lines.get(i).startsWith("#") || (lines.get(i).isEmpty() && !comments.isEmpty())) {
                comments.add(lines.get(i));
            } else if (!lines.get(i).isEmpty()) {
                int end = i;
                while (end < lines.size() && !lines.get(end).isEmpty()) {
                    end++;
                }
                cases.add(parse(i + 1, List.copyOf(comments), lines.subList(i, end)));
                comments.clear();
                i = end;
            }
        }
        return cases;
    }

    private static Case parse(int line, List<String> comments, List<String> block) {
        if (!DIRECTIVE.matcher(block.get(0)).matches()) {
            throw new IllegalArgumentException("line " + line + ": not a directive: " + block.get(0));
        }
        int answerAt = block.contains(ANSWER) ? block.indexOf(ANSWER) : block.size();
        int planAt = block.contains(PLAN) ? block.indexOf(PLAN) : answerAt;
        return new Case(
                line,
                comments,
                List.of(block.get(0).split(" ")),
                String.join("\n", block.subList(1, planAt)),
                planAt == answerAt ? null : block.subList(planAt + 1, answerAt),
                block.get(0).startsWith("query")
                        ? block.subList(Math.min(answerAt + 1, block.size()), block.size())
                        : null);
    }

    boolean isQuery() {
        return answer != null;
    }

    boolean has(String word) {
        return directive.contains(word);
    }

    /** The rules named by {@code fires=} or {@code skips=}. */
    List<String> rules(String option) {
        return directive.stream()
                .filter(word -> word.startsWith(option + "="))
                .flatMap(word -> Stream.of(word.substring(option.length() + 1).split(",")))
                .toList();
    }

    String title() {
        return line + " "
                + (comments.isEmpty() ? sql.lines().findFirst().orElse("") : comments.get(comments.size() - 1));
    }

    Case expecting(List<String> newPlan, List<String> newAnswer) {
        return new Case(line, comments, directive, sql, newPlan, newAnswer);
    }

    String text() {
        List<String> lines = new ArrayList<>(comments);
        lines.add(String.join(" ", directive));
        lines.add(sql);
        if (plan != null) {
            lines.add(PLAN);
            lines.addAll(plan);
        }
        if (answer != null) {
            lines.add(ANSWER);
            lines.addAll(answer);
        }
        return String.join("\n", lines) + "\n";
    }
}
