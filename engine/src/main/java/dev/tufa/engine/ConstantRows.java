package dev.tufa.engine;

import dev.tufa.functions.Interpreter;
import dev.tufa.functions.RunContext;
import dev.tufa.functions.SqlEvaluator;
import dev.tufa.spi.Evaluator;
import java.util.List;
import java.util.function.Consumer;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rex.RexUtil;
import org.jspecify.annotations.Nullable;

/** Interprets a plan made of VALUES alone. Each of its expressions runs once, so generating code would only cost. */
final class ConstantRows {
    private static final SqlEvaluator EVALUATOR = new SqlEvaluator();

    private ConstantRows() {}

    static boolean isConstant(RelNode plan) {
        boolean simple = plan instanceof Values
                || (plan instanceof Union union && union.all)
                || (plan instanceof Project project
                        && !project.containsOver()
                        && !RexUtil.SubQueryFinder.containsSubQuery(project));
        return simple && plan.getInputs().stream().allMatch(ConstantRows::isConstant);
    }

    /** Gives each row's boxed values to {@code sink}. */
    static void forEach(
            RelNode plan, RunContext context, List<@Nullable Object> parameters, Consumer<@Nullable Object[]> sink) {
        if (plan instanceof Values values) {
            values.getTuples()
                    .forEach(tuple ->
                            sink.accept(tuple.stream().map(EVALUATOR::value).toArray()));
        } else if (plan instanceof Project project) {
            List<Evaluator.RowFunction> columns = project.getProjects().stream()
                    .map(column -> Interpreter.compile(column, context, parameters))
                    .toList();
            forEach(
                    project.getInput(),
                    context,
                    parameters,
                    row -> sink.accept(
                            columns.stream().map(column -> column.apply(row)).toArray()));
        } else {
            plan.getInputs().forEach(input -> forEach(input, context, parameters, sink));
        }
    }
}
