package dev.tufa.rules.join;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import dev.tufa.rules.join.WeightedCalls.Call;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.ImmutableIntList;

/**
 * A node, and the region's number of each of its columns. The methods put a node on top, and take expressions written
 * in the region's numbers. They call constructors, as Calcite's factories would ask for metadata at every node.
 */
record Built(RelNode node, List<Integer> columns) {
    static Built of(Region.Input input) {
        int width = input.node().getRowType().getFieldCount();
        return new Built(input.node(), ImmutableIntList.range(input.firstColumn(), input.firstColumn() + width));
    }

    /** {@code added} numbers the columns that the join adds to this side's. */
    Built join(JoinRelType type, Built right, RexNode condition, List<Integer> added) {
        RexNode local = Expressions.substitute(condition, references(List.of(this, right)));
        List<Integer> joined = new ArrayList<>(columns);
        joined.addAll(added);
        return new Built(LogicalJoin.create(node, right.node, List.of(), local, Set.of(), type), joined);
    }

    Built filter(List<RexNode> conjuncts) {
        if (conjuncts.isEmpty()) {
            return this;
        }
        RexNode condition = Expressions.and(node.getCluster().getRexBuilder(), localize(conjuncts));
        return new Built(new LogicalFilter(node.getCluster(), traits(), node, condition, ImmutableSet.of()), columns);
    }

    /** Drops the other columns. */
    Built keep(IntPredicate wanted) {
        List<Integer> kept = new ArrayList<>();
        List<RelDataTypeField> fields = new ArrayList<>();
        List<RexNode> references = new ArrayList<>();
        for (RelDataTypeField field : node.getRowType().getFieldList()) {
            if (wanted.test(columns.get(field.getIndex()))) {
                kept.add(columns.get(field.getIndex()));
                fields.add(field);
                references.add(new RexInputRef(field.getIndex(), field.getType()));
            }
        }
        if (kept.size() == columns.size()) {
            return this;
        }
        return new Built(
                projectLocal(references, node.getCluster().getTypeFactory().createStructType(fields)), kept);
    }

    RelNode project(List<RexNode> expressions, RelDataType rowType) {
        List<RexNode> local = localize(expressions);
        return node.getRowType() == rowType && RexUtil.isIdentity(local, rowType) ? node : projectLocal(local, rowType);
    }

    /** Like {@link #project}, for expressions whose types may differ from the row's in nullability. */
    RelNode convert(List<RexNode> expressions, RelDataType rowType) {
        List<RexNode> converted = new ArrayList<>();
        for (RexNode expression : localize(expressions)) {
            RelDataType type = rowType.getFieldList().get(converted.size()).getType();
            converted.add(Expressions.cast(node.getCluster().getRexBuilder(), expression, type));
        }
        return projectLocal(converted, rowType);
    }

    /** {@code numbers} are for the keys and then the calls. */
    Built aggregate(List<RexNode> keys, List<Call> calls, List<Integer> numbers) {
        List<RexNode> operands = new ArrayList<>(keys);
        for (Call call : calls) {
            Stream.concat(call.arguments().stream(), Stream.ofNullable(call.filter()))
                    .filter(operand -> !operands.contains(operand))
                    .forEach(operands::add);
        }
        RelNode input = projectNamed(localize(operands));
        List<AggregateCall> bound = calls.stream()
                .map(call -> Expressions.aggregateCall(
                        call.function(),
                        call.distinct(),
                        call.arguments().stream().map(operands::indexOf).toList(),
                        operands.indexOf(call.filter()),
                        keys.isEmpty(),
                        input))
                .toList();
        ImmutableBitSet groupSet = ImmutableBitSet.range(keys.size());
        return new Built(LogicalAggregate.create(input, List.of(), groupSet, null, bound), numbers);
    }

    /** A column in the region's numbers, with the type that it has here. */
    RexNode reference(int column) {
        return new RexInputRef(
                column,
                node.getRowType().getFieldList().get(columns.indexOf(column)).getType());
    }

    private RelNode projectNamed(List<RexNode> expressions) {
        if (RexUtil.isIdentity(expressions, node.getRowType())) {
            return node;
        }
        List<String> inputNames = node.getRowType().getFieldNames();
        List<String> names = expressions.stream()
                .map(expression -> expression instanceof RexInputRef ref ? inputNames.get(ref.getIndex()) : "value")
                .toList();
        return projectLocal(
                expressions,
                RexUtil.createStructType(
                        node.getCluster().getTypeFactory(), expressions, names, SqlValidatorUtil.F_SUGGESTER));
    }

    private RelNode projectLocal(List<RexNode> expressions, RelDataType rowType) {
        return new LogicalProject(node.getCluster(), traits(), List.of(), node, expressions, rowType, Set.of());
    }

    private RelTraitSet traits() {
        return node.getCluster().traitSetOf(Convention.NONE);
    }

    RexNode localize(RexNode expression) {
        return Expressions.substitute(expression, references(List.of(this)));
    }

    private List<RexNode> localize(List<RexNode> expressions) {
        IntFunction<RexNode> references = references(List.of(this));
        return expressions.stream()
                .map(expression -> Expressions.substitute(expression, references))
                .toList();
    }

    /** Maps a column of the region to its place among the columns of these nodes, side by side. */
    private static IntFunction<RexNode> references(List<Built> sides) {
        Map<Integer, Integer> positions = new HashMap<>();
        List<RelDataTypeField> fields = new ArrayList<>();
        for (Built side : sides) {
            side.columns.forEach(column -> positions.put(column, positions.size()));
            fields.addAll(side.node.getRowType().getFieldList());
        }
        return column -> {
            int position = requireNonNull(positions.get(column));
            return new RexInputRef(position, fields.get(position).getType());
        };
    }
}
