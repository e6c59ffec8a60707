package dev.tufa.sql.translate;

import dev.tufa.functions.Types;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/** Replaces the outermost matching parts of an expression. A call becomes nullable when one of its operands does. */
final class Substitution extends RexShuttle {
    interface Rule {
        /** What stands in for a column or call, or null to keep it and look inside. */
        @Nullable
        RexNode replace(RexNode node);
    }

    private static final Set<SqlKind> NEVER_NULL = EnumSet.of(
            SqlKind.IS_NULL,
            SqlKind.IS_NOT_NULL,
            SqlKind.IS_TRUE,
            SqlKind.IS_NOT_TRUE,
            SqlKind.IS_FALSE,
            SqlKind.IS_NOT_FALSE,
            SqlKind.IS_DISTINCT_FROM,
            SqlKind.IS_NOT_DISTINCT_FROM);

    private final Rule rule;

    Substitution(Rule rule) {
        this.rule = rule;
    }

    static RexNode ofColumns(RexNode expression, IntFunction<RexNode> column) {
        return expression.accept(
                new Substitution(node -> node instanceof RexInputRef ref ? column.apply(ref.getIndex()) : null));
    }

    /** Shows the visitor every column and call. */
    static void walk(List<? extends RexNode> expressions, Consumer<RexNode> visitor) {
        new Substitution(node -> {
                    visitor.accept(node);
                    return null;
                })
                .visitEach(expressions);
    }

    @Override
    public RexNode visitInputRef(RexInputRef ref) {
        RexNode replacement = rule.replace(ref);
        return replacement != null ? replacement : ref;
    }

    @Override
    public RexNode visitOver(RexOver over) {
        RexNode replacement = rule.replace(over);
        return replacement != null ? replacement : super.visitOver(over);
    }

    @Override
    public RexNode visitSubQuery(RexSubQuery subquery) {
        return visitCall(subquery);
    }

    @Override
    public RexNode visitCall(RexCall call) {
        RexNode replacement = rule.replace(call);
        if (replacement != null) {
            return replacement;
        }
        boolean[] changed = {false};
        List<RexNode> operands = visitList(call.operands, changed);
        if (!changed[0]) {
            return call;
        }
        boolean nullable = call.getType().isNullable();
        for (int i = 0; i < operands.size() && !NEVER_NULL.contains(call.getKind()); i++) {
            nullable |= operands.get(i).getType().isNullable()
                    && !call.operands.get(i).getType().isNullable();
        }
        return call.clone(Types.withNullability(call.getType(), nullable), operands);
    }
}
