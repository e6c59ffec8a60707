package dev.tufa.rules.join;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/** Runs plans over whole numbers and booleans by nested loops. Like a hash join, it computes keys on all input rows. */
final class NaiveEvaluation {
    private boolean joinedNothing;

    /** The rows as sorted text. */
    List<String> answer(RelNode plan) {
        return run(plan).stream().map(Object::toString).sorted().toList();
    }

    /** Whether an inner join returned no rows. */
    boolean joinedNothing() {
        return joinedNothing;
    }

    private List<List<Object>> run(RelNode node) {
        if (node instanceof Values values) {
            return values.getTuples().stream()
                    .map(row -> values(row, List.of()))
                    .toList();
        }
        if (node instanceof Join join) {
            return join(join, run(join.getLeft()), run(join.getRight()));
        }
        List<List<Object>> input = run(node.getInput(0));
        if (node instanceof Filter filter) {
            return input.stream()
                    .filter(row -> isTrue(value(filter.getCondition(), row)))
                    .toList();
        }
        if (node instanceof Project project) {
            return input.stream().map(row -> values(project.getProjects(), row)).toList();
        }
        return aggregate((Aggregate) node, input);
    }

    private List<List<Object>> join(Join join, List<List<Object>> lefts, List<List<Object>> rights) {
        JoinRelType type = join.getJoinType();
        List<Object> noLeft = Collections.nCopies(join.getLeft().getRowType().getFieldCount(), null);
        List<Object> noRight = Collections.nCopies(join.getRight().getRowType().getFieldCount(), null);
        lefts.forEach(left -> computeKeys(join, concat(left, noRight), ImmutableBitSet.range(noLeft.size())));
        rights.forEach(right -> computeKeys(
                join, concat(noLeft, right), ImmutableBitSet.range(noLeft.size(), noLeft.size() + noRight.size())));
        List<List<Object>> result = new ArrayList<>();
        boolean[] matched = new boolean[rights.size()];
        for (List<Object> left : lefts) {
            Boolean mark = false;
            for (int i = 0; i < rights.size(); i++) {
                List<Object> pair = concat(left, rights.get(i));
                Object verdict = value(join.getCondition(), pair);
                if (isTrue(verdict)) {
                    mark = true;
                    matched[i] = true;
                    if (type.projectsRight() && type != JoinRelType.LEFT_MARK) {
                        result.add(pair);
                    }
                } else if (verdict == null && !isTrue(mark)) {
                    mark = null;
                }
            }
            if (type == JoinRelType.LEFT_MARK) {
                result.add(concat(left, Collections.singletonList(mark)));
            } else if (type == (isTrue(mark) ? JoinRelType.SEMI : JoinRelType.ANTI)) {
                result.add(left);
            } else if (type.generatesNullsOnRight() && !isTrue(mark)) {
                result.add(concat(left, noRight));
            }
        }
        for (int i = 0; i < matched.length; i++) {
            if (type.generatesNullsOnLeft() && !matched[i]) {
                result.add(concat(noLeft, rights.get(i)));
            }
        }
        joinedNothing |= type == JoinRelType.INNER && result.isEmpty();
        return result;
    }

    private static void computeKeys(Join join, List<Object> row, ImmutableBitSet side) {
        for (RexNode conjunct : RelOptUtil.conjunctions(join.getCondition())) {
            if (conjunct.isA(SqlKind.EQUALS)) {
                ((RexCall) conjunct)
                        .getOperands().stream()
                                .filter(operand -> side.contains(RelOptUtil.InputFinder.bits(operand)))
                                .forEach(operand -> value(operand, row));
            }
        }
    }

    private static List<List<Object>> aggregate(Aggregate aggregate, List<List<Object>> input) {
        Map<List<Object>, List<List<Object>>> groups = new LinkedHashMap<>();
        if (aggregate.getGroupCount() == 0) {
            groups.put(List.of(), new ArrayList<>());
        }
        for (List<Object> row : input) {
            List<Object> key =
                    aggregate.getGroupSet().asList().stream().map(row::get).toList();
            groups.computeIfAbsent(key, unseen -> new ArrayList<>()).add(row);
        }
        List<List<Object>> result = new ArrayList<>();
        groups.forEach((key, rows) -> result.add(concat(
                key,
                aggregate.getAggCallList().stream()
                        .map(call -> fold(call, rows))
                        .toList())));
        return result;
    }

    private static Object fold(AggregateCall call, List<List<Object>> rows) {
        Stream<Object> arguments = rows.stream()
                .filter(row -> !call.hasFilter() || isTrue(row.get(call.filterArg)))
                .map(row -> call.getArgList().isEmpty()
                        ? 1L
                        : row.get(call.getArgList().get(0)))
                .filter(Objects::nonNull);
        LongStream numbers = (call.isDistinct() ? arguments.distinct() : arguments).mapToLong(Long.class::cast);
        return switch (call.getAggregation().getKind()) {
            case COUNT -> numbers.count();
            case SUM0 -> numbers.sum();
            case SUM -> numbers.boxed().reduce(Long::sum).orElse(null);
            case MIN -> numbers.boxed().reduce(Long::min).orElse(null);
            case MAX -> numbers.boxed().reduce(Long::max).orElse(null);
            default -> throw new AssertionError(call);
        };
    }

    private static List<Object> values(List<? extends RexNode> expressions, List<Object> row) {
        return expressions.stream().map(expression -> value(expression, row)).toList();
    }

    private static Object value(RexNode expression, List<Object> row) {
        if (expression instanceof RexInputRef ref) {
            return row.get(ref.getIndex());
        }
        if (expression instanceof RexLiteral literal) {
            return literal.getValue() instanceof Boolean truth ? truth : literal.getValueAs(Long.class);
        }
        RexCall call = (RexCall) expression;
        List<Object> operands = values(call.getOperands(), row);
        Object first = operands.get(0);
        return switch (call.getKind()) {
            case AND -> connect(operands, false);
            case OR -> connect(operands, true);
            case CAST -> first;
            case IS_NULL -> first == null;
            case IS_NOT_NULL -> first != null;
            case IS_TRUE -> isTrue(first);
            case CASE -> operands.get(isTrue(first) ? 1 : 2);
            case COALESCE -> first != null ? first : operands.get(1);
            case IS_NOT_DISTINCT_FROM -> Objects.equals(first, operands.get(1));
            default -> operands.contains(null) ? null : strict(call, (Long) first, (Long) operands.get(1));
        };
    }

    private static Object connect(List<Object> operands, boolean decisive) {
        if (operands.contains(decisive)) {
            return decisive;
        }
        return operands.contains(null) ? null : !decisive;
    }

    private static Object strict(RexCall call, long a, long b) {
        return switch (call.getKind()) {
            case EQUALS -> a == b;
            case GREATER_THAN -> a > b;
            case TIMES -> a * b;
            case DIVIDE -> a / b;
            default -> throw new AssertionError(call);
        };
    }

    private static boolean isTrue(Object value) {
        return Boolean.TRUE.equals(value);
    }

    private static List<Object> concat(List<Object> a, List<Object> b) {
        return Stream.concat(a.stream(), b.stream()).toList();
    }
}
