package dev.tufa.rules.rewrite.scalar;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/** A conjunct {@code left = right}, or {@code left IS NOT DISTINCT FROM right} if it is null-safe. */
public record Equality(RexNode left, RexNode right, boolean nullSafe) {
    public static @Nullable Equality of(RexNode conjunct) {
        boolean nullSafe = conjunct.getKind() == SqlKind.IS_NOT_DISTINCT_FROM;
        return nullSafe || conjunct.getKind() == SqlKind.EQUALS
                ? new Equality(Expressions.operand(conjunct, 0), Expressions.operand(conjunct, 1), nullSafe)
                : null;
    }

    /** The equalities among some conjuncts, each both ways round. */
    public static List<Equality> bothWays(List<RexNode> conjuncts) {
        List<Equality> equalities = new ArrayList<>();
        for (RexNode conjunct : conjuncts) {
            Equality equality = of(conjunct);
            if (equality != null) {
                equalities.add(equality);
                equalities.add(equality.flip());
            }
        }
        return equalities;
    }

    public Equality flip() {
        return new Equality(right, left, nullSafe);
    }

    public RexNode between(RexNode newLeft, RexNode newRight, Expressions rex) {
        return nullSafe ? rex.notDistinct(newLeft, newRight) : rex.equal(newLeft, newRight);
    }
}
