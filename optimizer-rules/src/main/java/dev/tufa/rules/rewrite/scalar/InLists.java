package dev.tufa.rules.rewrite.scalar;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import dev.tufa.spi.rex.WideningCasts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUnknownAs;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.Sarg;

/**
 * Gathers {@code x = 1 OR x = 2} into a SEARCH for those points, and {@code x <> 1 AND x <> 2} into one for their
 * complement. Ranges stay comparisons, because Calcite does not order text as every host does.
 */
final class InLists {
    private InLists() {}

    /** The terms of an AND or an OR, with each list at the place of its first member. */
    static List<RexNode> collect(List<RexNode> terms, boolean and, Expressions rex) {
        Map<RexNode, List<RexCall>> lists = new HashMap<>();
        for (RexNode term : terms) {
            if (isMember(term, and)) {
                lists.computeIfAbsent(Expressions.operand(term, 0), operand -> new ArrayList<>())
                        .add((RexCall) term);
            }
        }
        if (lists.isEmpty()) {
            return terms;
        }
        List<RexNode> result = new ArrayList<>();
        for (RexNode term : terms) {
            if (!isMember(term, and)) {
                result.add(term);
                continue;
            }
            List<RexCall> members = lists.remove(Expressions.operand(term, 0));
            if (members != null) {
                result.add(members.size() == 1 ? term : merge(members, and, rex));
            }
        }
        return result;
    }

    static RexNode negate(RexCall search, Expressions rex) {
        return rex.search(
                search.operands.get(0),
                values(search).negate(),
                search.operands.get(1).getType());
    }

    private static boolean isMember(RexNode term, boolean excluded) {
        boolean shaped;
        if (term.getKind() == SqlKind.SEARCH) {
            Sarg<?> values = values((RexCall) term);
            shaped = values.nullAs == RexUnknownAs.UNKNOWN
                    && (excluded ? values.isComplementedPoints() : values.isPoints());
        } else {
            shaped = term.getKind() == (excluded ? SqlKind.NOT_EQUALS : SqlKind.EQUALS)
                    && Expressions.operand(term, 1) instanceof RexLiteral literal
                    && !literal.isNull();
        }
        return shaped && !Hazards.isVolatile(term);
    }

    private static Sarg<?> values(RexCall search) {
        return requireNonNull(((RexLiteral) search.operands.get(1)).getValueAs(Sarg.class));
    }

    @SuppressWarnings("unchecked") // The literals that one operand is compared with are held in one class.
    private static <C extends Comparable<C>> RexNode merge(List<RexCall> members, boolean excluded, Expressions rex) {
        RexNode operand = members.get(0).operands.get(0);
        RelDataType type = operand.getType();
        Set<C> points = new TreeSet<>();
        for (RexCall member : members) {
            RexLiteral literal = (RexLiteral) member.operands.get(1);
            if (member.getKind() == SqlKind.SEARCH) {
                RangeSet<C> ranges = ((Sarg<C>) values(member)).rangeSet;
                (excluded ? ranges.complement() : ranges)
                        .asRanges()
                        .forEach(range -> points.add(range.lowerEndpoint()));
            } else {
                points.add((C) requireNonNull(literal.getValueAs(Comparable.class)));
            }
            type = WideningCasts.widens(type, literal.getType()) ? literal.getType() : type;
        }
        ImmutableRangeSet.Builder<C> ranges = ImmutableRangeSet.builder();
        points.forEach(point -> ranges.add(Range.singleton(point)));
        RangeSet<C> set = excluded ? ranges.build().complement() : ranges.build();
        return rex.search(operand, Sarg.of(RexUnknownAs.UNKNOWN, set), type);
    }
}
