package dev.tufa.rules.rewrite.plan;

import dev.tufa.rules.rewrite.scalar.Expressions;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Sorts rows, skips some and limits the rest; each part is optional. */
public final class Order extends Plan {
    public final List<Ordering> keys;
    public final @Nullable RexNode offset;
    public final @Nullable RexNode fetch;

    public Order(Plan input, List<Ordering> keys, @Nullable RexNode offset, @Nullable RexNode fetch) {
        super(List.of(input));
        this.keys = keys;
        this.offset = offset;
        this.fetch = fetch;
    }

    /** The value of an offset or a limit if it is a plain count; else -1. */
    public static long count(@Nullable RexNode bound) {
        Long count = bound instanceof RexLiteral literal ? literal.getValueAs(Long.class) : null;
        return count == null ? -1 : Math.max(count, -1);
    }

    /** The order in which a plan's rows arrive, if a sort just below decides it. */
    public static List<Ordering> of(Plan plan) {
        if (plan instanceof Order order) {
            return order.keys;
        }
        return (plan instanceof Extend || plan instanceof Select) ? of(plan.input()) : List.of();
    }

    public boolean dropsRows() {
        return offset != null || fetch != null;
    }

    public boolean keepsFirstRow() {
        return offset == null && (fetch == null || count(fetch) > 0);
    }

    public boolean hasPlainBounds() {
        return (offset == null || count(offset) >= 0) && (fetch == null || count(fetch) >= 0);
    }

    @Override
    public List<RexNode> expressions() {
        return Expressions.concat(
                Ordering.keys(keys),
                Stream.of(offset, fetch).filter(Objects::nonNull).toList());
    }

    @Override
    public Plan copy(List<Plan> newInputs, Mapping mapping) {
        return new Order(
                newInputs.get(0),
                mapping.orderings(keys),
                offset == null ? null : mapping.expression(offset),
                fetch == null ? null : mapping.expression(fetch));
    }

    @Override
    ImmutableBitSet deriveColumns() {
        return input().columns();
    }

    @Override
    ImmutableBitSet deriveNotNull() {
        return input().notNull();
    }
}
