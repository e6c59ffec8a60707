package dev.tufa.rules.rewrite.scalar;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUnknownAs;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Sarg;

/** Reasons about which expressions are null, and when. */
public final class Nulls {
    private Nulls() {}

    /** Whether an expression is never null, given the columns that never are. */
    public static boolean never(RexNode expression, Predicate<Column> notNull) {
        if (expression instanceof Column column) {
            return notNull.test(column);
        }
        return expression instanceof RexCall call
                ? never(call, call.operands, operand -> never(operand, notNull))
                : !expression.getType().isNullable();
    }

    /** Whether a call is never null over some operands. Its type tells only whether it makes nulls of its own. */
    public static boolean never(RexCall call, List<RexNode> operands, Predicate<RexNode> notNull) {
        return switch (call.getKind()) {
            case IS_NULL,
                    IS_NOT_NULL,
                    IS_TRUE,
                    IS_NOT_TRUE,
                    IS_FALSE,
                    IS_NOT_FALSE,
                    IS_DISTINCT_FROM,
                    IS_NOT_DISTINCT_FROM -> true;
            case COALESCE -> operands.stream().anyMatch(notNull);
            case CASE -> results(operands).allMatch(notNull);
            case SEARCH -> !passesNull(call) || notNull.test(operands.get(0));
            default -> (isNullOnlyFromOperands(call) || !call.getType().isNullable()) && all(operands, notNull);
        };
    }

    private static boolean all(List<RexNode> operands, Predicate<RexNode> test) {
        for (RexNode operand : operands) {
            if (!test.test(operand)) {
                return false;
            }
        }
        return true;
    }

    private static boolean isNullOnlyFromOperands(RexCall call) {
        return call.getKind() == SqlKind.AND || call.getKind() == SqlKind.OR || isStrict(call);
    }

    /** Whether the call is of a kind that is null exactly when an operand is. */
    private static boolean isStrict(RexCall call) {
        return switch (call.getKind()) {
            case NOT, CAST, LIKE, PLUS, MINUS, TIMES, DIVIDE, MOD, MINUS_PREFIX -> true;
            case SEARCH -> passesNull(call);
            default -> Expressions.isComparison(call);
        };
    }

    private static boolean passesNull(RexCall search) {
        return requireNonNull(((RexLiteral) search.operands.get(1)).getValueAs(Sarg.class)).nullAs
                == RexUnknownAs.UNKNOWN;
    }

    private static Stream<RexNode> results(List<RexNode> caseOperands) {
        int last = caseOperands.size() - 1;
        return IntStream.rangeClosed(0, last)
                .filter(i -> i % 2 == 1 || i == last)
                .mapToObj(caseOperands::get);
    }

    /** The columns that are not null in any row for which all the conjuncts are true. */
    public static ImmutableBitSet rejectedBy(List<RexNode> conjuncts) {
        ImmutableBitSet.Builder rejected = ImmutableBitSet.builder();
        for (RexNode conjunct : conjuncts) {
            addRejected(conjunct, rejected);
        }
        return rejected.build();
    }

    private static void addRejected(RexNode condition, ImmutableBitSet.Builder rejected) {
        switch (condition.getKind()) {
            case AND, IS_TRUE -> ((RexCall) condition).operands.forEach(term -> addRejected(term, rejected));
            case OR ->
                rejected.addAll(((RexCall) condition)
                        .operands.stream()
                                .map(term -> rejectedBy(List.of(term)))
                                .reduce(ImmutableBitSet::intersect)
                                .orElseThrow());
            case IS_NOT_NULL -> addStrict(Expressions.operand(condition, 0), rejected);
            default -> addStrict(condition, rejected);
        }
    }

    /** Adds the columns that make an expression null by being null. */
    public static void addStrict(RexNode expression, ImmutableBitSet.Builder columns) {
        if (expression instanceof Column column) {
            columns.set(column.id());
        } else if (expression instanceof RexCall call && isStrict(call)) {
            call.operands.forEach(operand -> addStrict(operand, columns));
        }
    }
}
