package dev.tufa.sql.translate;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSortedSet;
import dev.tufa.functions.Calls;
import dev.tufa.functions.Calls.Aggregation;
import dev.tufa.functions.Coercions;
import dev.tufa.functions.Constants;
import dev.tufa.functions.Types;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import dev.tufa.sql.translate.Subqueries.Subquery;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * The keys and aggregates of one query. While its clauses are translated, an aggregate is a reference to a column just
 * past the frame's row. {@link #rewrite} then moves each expression onto the grouped row: keys first, then aggregates.
 */
final class Grouping {
    private record Use(Column column, SqlNode site) {}

    private static final int MOST_GROUPING_ARGUMENTS = 31;

    private final Translation translation;
    private final List<RelDataType> frameTypes;
    private final Numbering<RexNode> keys = new Numbering<>();
    private final Numbering<GroupFunction> calls = new Numbering<>();
    private final IdentityHashMap<RexNode, Use> uses = new IdentityHashMap<>(4);
    private final Map<String, Subquery> keySubqueries = new HashMap<>();
    private final List<RexNode> mustBeGrouped = new ArrayList<>();

    /** Empty until a GROUP BY is given. A set that is listed twice yields its rows twice. */
    private List<ImmutableBitSet> sets = List.of();

    private ImmutableBitSet keysInAllSets = ImmutableBitSet.of();
    private @Nullable RexNode repeats;

    Grouping(Translation translation, List<RelDataType> frameTypes) {
        this.translation = translation;
        this.frameTypes = frameTypes;
    }

    int addKey(RexNode key) {
        return keys.add(Coercions.resolved(key));
    }

    void groupBy(List<ImmutableBitSet> groupingSets) {
        sets = groupingSets;
        keysInAllSets = sets.stream().reduce(ImmutableBitSet::intersect).orElseThrow();
        if (ImmutableSortedSet.copyOf(sets).size() < sets.size()) {
            repeats =
                    GroupingSets.repeats(sets, keys.size(), hasKeys() ? groupingOf(keys.list()) : Constants.integer(0));
        }
    }

    boolean hasKeys() {
        return keys.size() > 0;
    }

    boolean isGrouped() {
        return !sets.isEmpty() || calls.size() > 0;
    }

    RexNode add(GroupFunction call) {
        if (call.aggregation().function() == SqlStdOperatorTable.GROUPING) {
            return groupingOf(call.aggregation().arguments());
        }
        return number(sets.isEmpty() || sets.contains(ImmutableBitSet.of()) ? call : call.overNonEmptyGroups());
    }

    private RexNode number(GroupFunction call) {
        return new RexInputRef(frameTypes.size() + calls.add(call), call.type());
    }

    /** The GROUPING function: a bit for each argument, set where the row's grouping set lacks it. */
    private RexNode groupingOf(List<RexNode> arguments) {
        if (arguments.isEmpty() || !arguments.stream().allMatch(keys::contains)) {
            throw new TufaException(
                    SqlState.GROUPING_ERROR,
                    "arguments to GROUPING must be grouping expressions of the associated query level");
        }
        if (arguments.size() > MOST_GROUPING_ARGUMENTS) {
            throw new TufaException(SqlState.PROGRAM_LIMIT_EXCEEDED, "GROUPING must have fewer than 32 arguments");
        }
        if (keysInAllSets.cardinality() == keys.size()) {
            return Constants.integer(0);
        }
        RexNode bits =
                number(new GroupFunction(new Aggregation(SqlStdOperatorTable.GROUPING, arguments, Types.BIGINT)));
        return Coercions.explicit(bits, Types.INTEGER);
    }

    /** Remembers where a column was named, in case it proves not to be grouped. */
    void noteUse(RexNode value, Column column, SqlNode site) {
        Substitution.walk(List.of(value), node -> uses.put(node, new Use(column, site)));
    }

    /** Has a value checked once it is known whether the query is grouped: if so, it must have one value per group. */
    void requireGrouped(RexNode value) {
        mustBeGrouped.add(value);
    }

    /** A subquery in GROUP BY and the same text in a later clause must give equal expressions, so they share a plan. */
    Subquery sharingKeySubqueries(Clause clause, SqlNode query, Supplier<Subquery> translate) {
        if (clause != Clause.GROUP_BY && keySubqueries.isEmpty()) {
            return translate.get();
        }
        String text = translation.spelling(query);
        Subquery known = keySubqueries.get(text);
        Subquery subquery = known != null ? known : translate.get();
        if (clause == Clause.GROUP_BY) {
            keySubqueries.put(text, subquery);
        }
        return subquery;
    }

    RexNode rewrite(RexNode expression) {
        return expression.accept(new Substitution(node -> {
            int key = keys.indexOf(node);
            if (key >= 0) {
                return keyColumn(key);
            }
            if (node instanceof RexSubQuery subquery && readsUngroupedRow(subquery)) {
                throw new TufaException(
                        SqlState.GROUPING_ERROR, "subquery uses an ungrouped column of the outer query");
            }
            if (!(node instanceof RexInputRef column)) {
                return node.isA(SqlKind.AND) || node.isA(SqlKind.OR) ? withKeyAmongOperands((RexCall) node) : null;
            }
            RexInputRef aggregate = column.getIndex() < frameTypes.size() ? dependent(column) : column;
            return new RexInputRef(keys.size() + aggregate.getIndex() - frameTypes.size(), aggregate.getType());
        }));
    }

    /** BETWEEN and IN become AND and OR, so a key made of one is flattened into any such call around it. */
    private @Nullable RexNode withKeyAmongOperands(RexCall connective) {
        for (RexNode key : keys.list()) {
            List<RexNode> parts = key.isA(connective.getKind()) ? ((RexCall) key).operands : List.of();
            int start = parts.isEmpty() ? -1 : Collections.indexOfSubList(connective.operands, parts);
            if (start >= 0) {
                List<RexNode> others = new ArrayList<>(connective.operands);
                others.subList(start, start + parts.size()).clear();
                RexNode rest = rewrite(Logic.connective(connective.getOperator(), others));
                return Logic.connective(connective.getOperator(), List.of(rewrite(key), rest));
            }
        }
        return null;
    }

    private boolean readsUngroupedRow(RexSubQuery subquery) {
        return keySubqueries.values().stream()
                .anyMatch(
                        key -> key.variable() != null && key.variable().equals(translation.nodes.variableOf(subquery)));
    }

    /** A column that is no key has one value in each group if its table's key is grouped. */
    private RexInputRef dependent(RexInputRef column) {
        ImmutableBitSet.Builder grouped = ImmutableBitSet.builder();
        for (int key : keysInAllSets) {
            if (keys.list().get(key) instanceof RexInputRef ref) {
                grouped.set(ref.getIndex());
            }
        }
        Use use = requireNonNull(uses.get(column));
        if (use.column.position() != column.getIndex() || !use.column.range().isDeterminedBy(grouped.build())) {
            throw translation.error(
                    use.site,
                    SqlState.GROUPING_ERROR,
                    "column \"" + use.column.name()
                            + "\" must appear in the GROUP BY clause or be used in an aggregate function");
        }
        return (RexInputRef) add(new GroupFunction(Calls.aggregate("any_value", List.of(column))));
    }

    RexNode keyColumn(int key) {
        return new RexInputRef(key, keyType(key));
    }

    private RelDataType keyType(int key) {
        RelDataType type = keys.list().get(key).getType();
        boolean padded = !keysInAllSets.get(key)
                || Staging.holdsSetFunction(List.of(keys.list().get(key)));
        return padded ? Types.nullable(type) : type;
    }

    /** The grouped row, with the aggregates met so far. */
    RelDataType rowType() {
        List<RelDataType> types = new ArrayList<>();
        for (int key = 0; key < keys.size(); key++) {
            types.add(keyType(key));
        }
        calls.list().forEach(call -> types.add(call.type()));
        return Nodes.rowType(Collections.nCopies(types.size(), "$grouped"), types);
    }

    /** Builds the aggregation, once every later expression has been rewritten. */
    RelNode build(RelNode rows) {
        mustBeGrouped.forEach(this::rewrite);
        Sorted sorted = calls.list().stream().anyMatch(GroupFunction::showsInputOrder)
                ? Sorted.of(rows)
                : new Sorted(rows, List.of());
        RelNode input = sorted.plan();

        Numbering<RexNode> columns = new Numbering<>();
        keys.list().forEach(columns::add);
        List<AggregateCall> aggregateCalls = calls.list().stream()
                .map(call -> call.toCall(sorted.keys(), columns::add))
                .toList();
        List<String> names = columns.list().stream()
                .map(column -> ColumnNames.internal(column, input))
                .toList();
        Nodes nodes = translation.nodes;
        RelNode grouped = nodes.aggregate(
                names.isEmpty() ? input : nodes.project(input, columns.list(), names),
                keys.size(),
                sets.size() > 1
                        ? ImmutableSortedSet.copyOf(ImmutableBitSet.ORDERING, sets)
                                .asList()
                        : null,
                aggregateCalls);
        return repeats == null ? grouped : new Staging(nodes, grouped, List.of(rewrite(repeats))).unnest(false);
    }
}
