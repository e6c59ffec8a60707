package dev.tufa.engine;

import dev.tufa.execution.Run;
import dev.tufa.planner.Explain;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import dev.tufa.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Runs EXPLAIN. With ANALYZE the statement really runs, so one that writes does write. */
final class Explanation {
    private static final Map<String, Set<String>> OPTIONS = Map.of(
            "analyze", Set.of("true", "on", "false", "off"),
            "costs", Set.of("true", "on", "false", "off"),
            "format", Set.of("text", "json"));

    private Explanation() {}

    static Rows of(Statement.Explain statement, Execution execution) {
        Map<String, String> options = statement.options();
        options.forEach((name, value) -> {
            if (!OPTIONS.getOrDefault(name, Set.of()).contains(value.toLowerCase(Locale.ROOT))) {
                throw new TufaException(
                        SqlState.SYNTAX_ERROR,
                        "unrecognized EXPLAIN option \"" + name + " " + value
                                + "\"; the options are ANALYZE, COSTS OFF and FORMAT TEXT or JSON");
            }
        });
        if (!Compiled.hasPlan(statement.statement())) {
            throw new TufaException(SqlState.SYNTAX_ERROR, "this statement has no plan to explain");
        }
        boolean analyze = isOn(options.getOrDefault("analyze", "off"));
        Explain explain = analyze
                ? analyze(statement.statement(), execution)
                : explain(execution.plan(statement.statement(), execution.transactions.catalog()));
        List<String> lines = LargeStack.call(
                execution.cancellation,
                () -> "json".equalsIgnoreCase(options.get("format"))
                        ? List.of(explain.json())
                        : (analyze || isOn(options.getOrDefault("costs", "on")) ? explain.text() : explain.shape())
                                .lines()
                                .toList());
        return Rows.ofText(List.of("QUERY PLAN"), lines.stream().map(List::of).toList());
    }

    private static boolean isOn(String value) {
        return value.equalsIgnoreCase("true") || value.equalsIgnoreCase("on");
    }

    private static Explain explain(Execution.Planned planned) {
        return Explain.of(planned.plan()).withPlanningMillis(planned.millis());
    }

    private static Explain analyze(Statement statement, Execution execution) {
        List<Execution.Profiled> runs = new ArrayList<>();
        execution.profile(runs::add);
        if (Statements.execute(statement, execution) instanceof Rows rows) {
            rows.drain();
        }
        if (runs.isEmpty()) {
            return explain(execution.plan(statement, execution.transactions.catalog()));
        }
        Run run = runs.get(0).run();
        return explain(runs.get(0).planned()).withActuals(node -> {
            Run.Actual actual = run.actual(node);
            return new Explain.Actual(actual.rows(), actual.millis());
        });
    }
}
