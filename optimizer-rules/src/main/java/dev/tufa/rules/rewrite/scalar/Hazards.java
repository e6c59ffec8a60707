package dev.tufa.rules.rewrite.scalar;

import dev.tufa.spi.Evaluator;
import dev.tufa.spi.TufaException;
import java.util.IdentityHashMap;
import java.util.List;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/** Tells which expressions must be evaluated on just the rows that the query gives them. */
public final class Hazards {
    private final Evaluator evaluator;
    private final Bounds bounds;
    private final IdentityHashMap<RexCall, Boolean> fallible = new IdentityHashMap<>();

    public Hazards(Evaluator evaluator, Expressions rex) {
        this.evaluator = evaluator;
        this.bounds = new Bounds(evaluator, rex);
    }

    /** The facts about tables on which the answers so far depend. */
    public List<ValueRange> factsUsed() {
        return bounds.factsUsed();
    }

    /** Whether an expression may be evaluated on more rows, or more often, than the query says. */
    public boolean isSafe(RexNode expression) {
        return !canFail(expression) && !isVolatile(expression);
    }

    public boolean canFail(RexNode expression) {
        if (!(expression instanceof RexCall call)) {
            return false;
        }
        Boolean known = fallible.get(call);
        if (known == null) {
            known = call.operands.stream().anyMatch(this::canFail)
                    || (evaluator.canFail(call) && !isSafeForEveryRow(call) && !bounds.proveSafe(call));
            fallible.put(call, known);
        }
        return known;
    }

    /**
     * A call that reads no column does the same for every row, so no join guards it. If it reads parameters or the
     * clock it counts as safe, unless it divides: {@code $1 <> 0} is a guard that people do write.
     */
    private boolean isSafeForEveryRow(RexCall call) {
        if (!Columns.noneIn(call)) {
            return false;
        }
        Evaluator.RowFunction constant = evaluator.compile(call);
        if (constant == null) {
            return call.getKind() != SqlKind.DIVIDE && call.getKind() != SqlKind.MOD;
        }
        try {
            constant.apply(new Object[0]);
            return true;
        } catch (TufaException failure) {
            return false;
        }
    }

    public static boolean isVolatile(RexNode expression) {
        if (expression instanceof RexCall call) {
            for (RexNode operand : call.operands) {
                if (isVolatile(operand)) {
                    return true;
                }
            }
            return !call.getOperator().isDeterministic();
        }
        return false;
    }
}
