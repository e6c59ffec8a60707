package dev.tufa.sql.translate;

import dev.tufa.functions.Calls.Aggregation;
import dev.tufa.functions.Types;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToIntFunction;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** A call of an aggregate function whose parts are still expressions, where Calcite's has column numbers. */
record GroupFunction(
        Aggregation aggregation, boolean distinct, @Nullable RexNode filter, List<SortKey> order) {
    private static final Set<String> ORDER_SENSITIVE = Set.of("array_agg", "string_agg");
    private static final Set<SqlKind> NULL_ONLY_WITHOUT_VALUES =
            EnumSet.of(SqlKind.SUM, SqlKind.AVG, SqlKind.MIN, SqlKind.MAX, SqlKind.ANY_VALUE);

    GroupFunction {
        aggregation = Logic.guarded(aggregation, filter);
        order = order.stream()
                .map(key -> key.on(Logic.guarded(key.value(), filter)))
                .toList();
    }

    GroupFunction(Aggregation aggregation) {
        this(aggregation, false, null, List.of());
    }

    RelDataType type() {
        return aggregation.type();
    }

    /** Where no group is empty, Calcite's own aggregates of a NOT NULL value are NOT NULL, and it checks that. */
    GroupFunction overNonEmptyGroups() {
        if (filter != null
                || !NULL_ONLY_WITHOUT_VALUES.contains(aggregation.function().getKind())
                || aggregation.arguments().get(0).getType().isNullable()) {
            return this;
        }
        RelDataType type = Types.withNullability(type(), false);
        return new GroupFunction(
                new Aggregation(aggregation.function(), aggregation.arguments(), type), distinct, null, order);
    }

    /** Whether the result shows the order in which rows arrive. */
    boolean showsInputOrder() {
        return order.isEmpty()
                && ORDER_SENSITIVE.contains(aggregation.function().getName());
    }

    AggregateCall toCall(List<SortKey> inputOrder, ToIntFunction<RexNode> columnOf) {
        return AggregateCall.create(
                SqlParserPos.ZERO,
                aggregation.function(),
                distinct,
                /* approximate= */ false,
                /* ignoreNulls= */ false,
                List.of(),
                aggregation.arguments().stream().map(columnOf::applyAsInt).toList(),
                filter == null ? -1 : columnOf.applyAsInt(filter),
                null,
                SortKey.collation(showsInputOrder() ? impliedOrder(inputOrder) : order, columnOf),
                type(),
                null);
    }

    /** PostgreSQL removes duplicates by sorting. */
    private List<SortKey> impliedOrder(List<SortKey> inputOrder) {
        return distinct ? List.of(new SortKey(aggregation.arguments().get(0), false, false)) : inputOrder;
    }
}
