package dev.tufa.sql.translate;

import dev.tufa.functions.Calls;
import dev.tufa.functions.Types;
import dev.tufa.spi.rel.Unnest;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexSubQuery;

/**
 * Moves parts of some expressions into nodes below them. Those nodes only append columns, so references to the
 * original input stay right, including those of correlated subqueries.
 */
final class Staging {
    private final Nodes nodes;
    private RelNode input;
    private List<RexNode> expressions;

    Staging(Nodes nodes, RelNode input, List<RexNode> expressions) {
        this.nodes = nodes;
        this.input = input;
        this.expressions = expressions;
    }

    RelNode input() {
        return input;
    }

    List<RexNode> expressions() {
        return expressions;
    }

    /** BETWEEN, IN and CASE repeat their operand, yet {@code random()} there must be drawn once. */
    void computeSharedVolatileCalls() {
        IdentityHashMap<RexNode, Integer> uses = new IdentityHashMap<>();
        Substitution.walk(expressions, node -> {
            if (node instanceof RexCall call && !call.getOperator().isDeterministic()) {
                uses.merge(call, 1, Integer::sum);
            }
        });
        compute(node -> uses.getOrDefault(node, 0) > 1);
    }

    void computeWindows() {

        compute(node -> node instanceof RexOver);
    }

    /** As in PostgreSQL, set-returning calls run after windows, those of one level in step, the innermost first. */
    void expandSetFunctions() {
        while (holdsSetFunction(expressions)) {
            computeWindows();
            compute(node -> node instanceof RexSubQuery subquery && !holdsSetFunction(subquery.operands));
            List<RexCall> calls = new ArrayList<>();
            extract(node -> Calls.isSetReturning(node) && !holdsSetFunction(((RexCall) node).operands), true)
                    .forEach(call -> calls.add((RexCall) call));
            input = new Unnest(input, calls, false);
        }
    }

    /** Takes each expression to be one set-returning call, and gives the Unnest of them all. */
    RelNode unnest(boolean ordinality) {
        compute(node -> node instanceof RexSubQuery);
        return new Unnest(input, expressions.stream().map(RexCall.class::cast).toList(), ordinality);
    }

    static boolean holdsSetFunction(List<RexNode> expressions) {
        boolean[] found = {false};
        Substitution.walk(expressions, node -> found[0] |= Calls.isSetReturning(node));
        return found[0];
    }

    private void compute(Predicate<RexNode> wanted) {
        List<RexNode> parts = extract(wanted, false);
        if (!parts.isEmpty()) {
            List<RexNode> columns = Nodes.columns(input, 0, Nodes.width(input));
            List<String> names = new ArrayList<>(input.getRowType().getFieldNames());
            columns.addAll(parts);
            parts.forEach(part -> names.add(ColumnNames.internal(part, input)));
            input = nodes.plainProject(input, columns, names);
        }
    }

    /** Replaces the wanted parts by references to columns after the input's, and returns them in that order. */
    private List<RexNode> extract(Predicate<RexNode> wanted, boolean nullable) {
        List<RexNode> parts = new ArrayList<>();
        IdentityHashMap<RexNode, RexNode> references = new IdentityHashMap<>();
        int width = Nodes.width(input);
        expressions = new Substitution(node -> !wanted.test(node)
                        ? null
                        : references.computeIfAbsent(node, part -> {
                            parts.add(part);
                            return new RexInputRef(
                                    width + parts.size() - 1,
                                    nullable ? Types.nullable(part.getType()) : part.getType());
                        }))
                .visitList(expressions);
        return parts;
    }
}
