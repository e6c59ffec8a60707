package dev.tufa.rules.join;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;

/**
 * A connected piece of a plan made of joins, filters and projections, flattened into inputs and conditions. The inputs'
 * columns are numbered in one sequence, in which all expressions here are written. A mark follows the columns of the
 * input that it tests.
 *
 * <p>The right input of a left, semi, anti or mark join is one input, however many joins it holds. A full join, and a
 * node that calls a volatile function, end the region.
 */
final class Region {
    /** Each level of computed columns can multiply the size of the expressions above it. */
    private static final int MAX_COMPUTED_LEVELS = 3;

    record Input(RelNode node, JoinRelType type, int firstColumn) {}

    /**
     * The condition of one node as written.
     *
     * @param firstInput the leftmost input beneath the node
     * @param dependent the input that the condition joins, or {@link #INNER} for a filter or an inner join
     * @param safe whether it is known not to fail, as rewriting leaves nothing else in an inner join's condition
     */
    record Condition(RexNode expression, int firstInput, int dependent, boolean safe) {
        static final int INNER = -1;
    }

    private final RelNode top;
    private final UnaryOperator<RelNode> planInput;
    private final List<Input> inputs = new ArrayList<>();
    private final List<Condition> conditions = new ArrayList<>();
    private final List<Integer> inputOfColumn = new ArrayList<>();
    private final List<RelDataType> columnTypes = new ArrayList<>();
    private final List<RexNode> outputs;

    /** Flattens from a node that {@link #startsAt} accepts, and replaces each input with its own finished plan. */
    Region(RelNode top, UnaryOperator<RelNode> planInput) {
        this.top = top;
        this.planInput = planInput;
        outputs = flatten(top, 0);
    }

    static boolean startsAt(RelNode node) {
        return isInside(node, 0);
    }

    private static boolean isInside(RelNode node, int computedLevels) {
        if (node instanceof Join join) {
            return join.getJoinType() != JoinRelType.FULL && RexUtil.isDeterministic(join.getCondition());
        }
        if (node instanceof Filter filter) {
            return isInside(filter.getInput(), computedLevels) && RexUtil.isDeterministic(filter.getCondition());
        }
        if (node instanceof Project project) {
            int levels = computedLevels + computedLevel(project);
            return levels <= MAX_COMPUTED_LEVELS
                    && isInside(project.getInput(), levels)
                    && project.getProjects().stream().allMatch(RexUtil::isDeterministic);
        }
        return false;
    }

    private static int computedLevel(Project project) {
        return project.getProjects().stream().allMatch(RexInputRef.class::isInstance) ? 0 : 1;
    }

    /** Returns the node's columns. Conditions are listed bottom up, so each comes after all that ran before it. */
    private List<RexNode> flatten(RelNode node, int computedLevels) {
        if (!isInside(node, computedLevels)) {
            return addInput(node, JoinRelType.INNER);
        }
        int first = inputs.size();
        if (node instanceof Project project) {
            List<RexNode> columns = flatten(project.getInput(), computedLevels + computedLevel(project));
            return project.getProjects().stream()
                    .map(expression -> Expressions.substitute(expression, columns::get))
                    .toList();
        }
        if (node instanceof Filter filter) {
            List<RexNode> columns = flatten(filter.getInput(), computedLevels);
            addCondition(filter.getCondition(), columns, first, Condition.INNER);
            return columns;
        }
        Join join = (Join) node;
        return switch (join.getJoinType()) {
            case INNER -> {
                List<RexNode> left = flatten(join.getLeft(), computedLevels);
                List<RexNode> columns = concat(left, flatten(join.getRight(), computedLevels));
                RexNode condition = join.getCondition();
                boolean safe =
                        Expressions.columns(condition).allMatch(column -> columns.get(column) instanceof RexInputRef);
                conditions.add(
                        new Condition(Expressions.substitute(condition, columns::get), first, Condition.INNER, safe));
                yield columns;
            }
            case RIGHT -> {
                List<RexNode> preserved = flatten(join.getRight(), computedLevels);
                List<RexNode> padded = addInput(join.getLeft(), JoinRelType.LEFT);
                addCondition(join.getCondition(), concat(padded, preserved), first, inputs.size() - 1);
                yield concat(nullable(padded), preserved);
            }
            default -> flattenDependent(join, computedLevels);
        };
    }

    private List<RexNode> flattenDependent(Join join, int computedLevels) {
        int first = inputs.size();
        List<RexNode> left = flatten(join.getLeft(), computedLevels);
        List<RexNode> right = addInput(join.getRight(), join.getJoinType());
        addCondition(join.getCondition(), concat(left, right), first, inputs.size() - 1);
        return switch (join.getJoinType()) {
            case LEFT -> concat(left, nullable(right));
            case LEFT_MARK -> concat(left, List.of(addColumn(join.getCondition().getType())));
            default -> left;
        };
    }

    private List<RexNode> addInput(RelNode node, JoinRelType type) {
        inputs.add(new Input(planInput.apply(node), type, inputOfColumn.size()));
        List<RexNode> columns = new ArrayList<>();
        for (RelDataTypeField field : node.getRowType().getFieldList()) {
            columns.add(addColumn(field.getType()));
        }
        return columns;
    }

    private RexNode addColumn(RelDataType type) {
        inputOfColumn.add(inputs.size() - 1);
        columnTypes.add(type);
        return new RexInputRef(inputOfColumn.size() - 1, type);
    }

    private void addCondition(RexNode condition, List<RexNode> columns, int firstInput, int dependent) {
        conditions.add(new Condition(Expressions.substitute(condition, columns::get), firstInput, dependent, false));
    }

    private List<RexNode> nullable(List<RexNode> columns) {
        return columns.stream()
                .<RexNode>map(column -> new RexInputRef(
                        ((RexInputRef) column).getIndex(),
                        rexBuilder().getTypeFactory().createTypeWithNullability(column.getType(), true)))
                .toList();
    }

    private static List<RexNode> concat(List<RexNode> left, List<RexNode> right) {
        List<RexNode> both = new ArrayList<>(left);
        both.addAll(right);
        return both;
    }

    RexBuilder rexBuilder() {
        return top.getCluster().getRexBuilder();
    }

    RelDataType rowType() {
        return top.getRowType();
    }

    List<Input> inputs() {
        return inputs;
    }

    List<Condition> conditions() {
        return conditions;
    }

    List<RexNode> outputs() {
        return outputs;
    }

    /** The columns that the outputs read. */
    ImmutableBitSet outputColumns() {
        return RelOptUtil.InputFinder.bits(outputs, null);
    }

    int columnCount() {
        return inputOfColumn.size();
    }

    int inputOf(int column) {
        return inputOfColumn.get(column);
    }

    /** The inputs that an expression reads. */
    ImmutableBitSet inputsOf(RexNode expression) {
        return expression instanceof RexInputRef ref
                ? ImmutableBitSet.of(inputOf(ref.getIndex()))
                : inputsOf(Expressions.columns(expression));
    }

    ImmutableBitSet inputsOf(ImmutableBitSet columns) {
        return ImmutableBitSet.of(Util.transform(columns, this::inputOf));
    }

    /** Those of these columns that belong to the given inputs. */
    ImmutableBitSet columnsOf(ImmutableBitSet owners, ImmutableBitSet columns) {
        ImmutableBitSet.Builder own = ImmutableBitSet.builder();
        columns.forEachInt(column -> {
            if (owners.get(inputOf(column))) {
                own.set(column);
            }
        });
        return own.build();
    }

    RelDataType typeOf(int column) {
        return columnTypes.get(column);
    }

    /** The column that holds the mark of an input of a mark join. */
    int markOf(int input) {
        Input tested = inputs.get(input);
        return tested.firstColumn + tested.node.getRowType().getFieldCount();
    }

    /** The columns that a join adds to those of its left side, given those of its right. */
    List<Integer> addedBy(JoinRelType type, int dependent, List<Integer> right) {
        return switch (type) {
            case SEMI, ANTI -> List.of();
            case LEFT_MARK -> List.of(markOf(dependent));
            default -> right;
        };
    }
}
