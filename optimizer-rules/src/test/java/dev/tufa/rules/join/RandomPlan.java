package dev.tufa.rules.join;

import com.google.common.collect.ImmutableList;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.ImmutableBitSet;

/** Makes trees of joins of every type over tiny tables of few values, zeros and nulls among them. */
final class RandomPlan {
    private final RelOptCluster cluster;
    private final RexBuilder rex;
    private final RelDataTypeFactory types;
    private final Random random;
    private final List<JoinRelType> joinTypes;
    private final boolean divides;

    RandomPlan(RelOptCluster cluster, long seed, List<JoinRelType> joinTypes, boolean divides) {
        this.cluster = cluster;
        this.joinTypes = joinTypes;
        this.divides = divides;
        rex = cluster.getRexBuilder();
        types = cluster.getTypeFactory();
        random = new Random(seed);
    }

    RelNode joins(int tables) {
        if (tables == 1) {
            return table();
        }
        int rightTables = random.nextBoolean() ? 1 : 1 + random.nextInt(tables - 1);
        RelNode left = joins(tables - rightTables);
        RelNode right = joins(rightTables);
        JoinRelType type = pick(joinTypes);
        RexNode condition =
                condition(columns(left, 0), columns(right, left.getRowType().getFieldCount()), type);
        RelNode node = LogicalJoin.create(left, right, List.of(), condition, Set.of(), type);
        if (type == JoinRelType.LEFT_MARK) {
            node = withMarkAsNumber(node);
        }
        List<RexNode> columns = columns(node, 0);
        return switch (random.nextInt(7)) {
            case 0 -> LogicalFilter.create(node, comparison(columns, columns, false));
            case 1, 2 -> divides ? LogicalFilter.create(node, comparison(columns, columns, true)) : node;
            case 3 ->
                project(
                        node,
                        Stream.generate(() -> term(columns, divides)).limit(3).toList());
            default -> node;
        };
    }

    LogicalAggregate aggregate(RelNode input) {
        List<RexNode> columns = columns(input, 0);
        List<RexNode> operands = new ArrayList<>(
                Stream.generate(() -> term(columns, divides)).limit(4).toList());
        operands.add(
                call(SqlStdOperatorTable.IS_TRUE, call(SqlStdOperatorTable.GREATER_THAN, pick(columns), number(1))));
        RelNode project = project(input, operands);
        int keys = random.nextInt(3);
        List<AggregateCall> calls = Stream.generate(() -> measure(project, keys))
                .limit(1 + random.nextInt(3))
                .toList();
        return LogicalAggregate.create(project, List.of(), ImmutableBitSet.range(keys), null, calls);
    }

    private AggregateCall measure(RelNode input, int keys) {
        SqlAggFunction function = pick(List.of(
                SqlStdOperatorTable.COUNT,
                SqlStdOperatorTable.COUNT,
                SqlStdOperatorTable.SUM,
                SqlStdOperatorTable.SUM0,
                SqlStdOperatorTable.MIN,
                SqlStdOperatorTable.MAX));
        boolean star = function == SqlStdOperatorTable.COUNT && random.nextBoolean();
        return AggregateCall.create(
                function,
                !star && random.nextInt(8) == 0,
                false,
                false,
                List.of(),
                star ? List.of() : List.of(2 + random.nextInt(2)),
                random.nextInt(5) == 0 ? 4 : -1,
                null,
                RelCollations.EMPTY,
                keys == 0,
                input,
                null,
                null);
    }

    private RexNode condition(List<RexNode> left, List<RexNode> right, JoinRelType type) {
        boolean canFail = divides && type != JoinRelType.INNER && random.nextInt(3) == 0;
        return switch (random.nextInt(10)) {
            case 0 -> rex.makeLiteral(true);
            case 1 -> call(SqlStdOperatorTable.AND, comparison(left, right, false), comparison(left, right, false));
            case 2 -> call(SqlStdOperatorTable.OR, comparison(left, right, false), comparison(left, right, canFail));
            default -> comparison(left, right, canFail);
        };
    }

    private RexNode comparison(List<RexNode> left, List<RexNode> right, boolean canFail) {
        SqlOperator operator = switch (random.nextInt(8)) {
            case 0 -> SqlStdOperatorTable.GREATER_THAN;
            case 1 -> SqlStdOperatorTable.IS_NOT_DISTINCT_FROM;
            default -> SqlStdOperatorTable.EQUALS;
        };
        return call(operator, canFail ? quotient(left) : term(left, false), term(right, false));
    }

    private RexNode term(List<RexNode> columns, boolean mayFail) {
        return switch (random.nextInt(10)) {
            case 0 -> call(SqlStdOperatorTable.COALESCE, pick(columns), number(1));
            case 1 -> call(SqlStdOperatorTable.COALESCE, pick(columns), pick(columns));
            case 2 -> mayFail ? quotient(columns) : pick(columns);
            default -> pick(columns);
        };
    }

    private RexNode quotient(List<RexNode> columns) {
        return call(SqlStdOperatorTable.DIVIDE, number(2), pick(columns));
    }

    private RelNode withMarkAsNumber(RelNode join) {
        List<RexNode> columns = columns(join, 0);
        RexNode mark = columns.remove(columns.size() - 1);
        RexNode unknown = call(SqlStdOperatorTable.CASE, call(SqlStdOperatorTable.IS_NULL, mark), number(0), number(2));
        columns.add(call(SqlStdOperatorTable.CASE, mark, number(1), unknown));
        return project(join, columns);
    }

    private RelNode table() {
        RelDataType integer = types.createSqlType(SqlTypeName.INTEGER);
        RelDataType nullable = types.createTypeWithNullability(integer, true);
        ImmutableList.Builder<ImmutableList<RexLiteral>> rows = ImmutableList.builder();
        for (int i = random.nextInt(7); i >= 0; i--) {
            rows.add(ImmutableList.of(cell(), random.nextInt(5) == 0 ? rex.makeNullLiteral(integer) : cell()));
        }
        return LogicalValues.create(
                cluster, types.builder().add("a", integer).add("b", nullable).build(), rows.build());
    }

    private RexLiteral cell() {
        return number(random.nextInt(9) == 0 ? 0 : 1 + random.nextInt(2));
    }

    private RexLiteral number(int value) {
        return rex.makeExactLiteral(BigDecimal.valueOf(value));
    }

    private RexNode call(SqlOperator operator, RexNode... operands) {
        return rex.makeCall(operator, operands);
    }

    private static RelNode project(RelNode input, List<RexNode> expressions) {
        return LogicalProject.create(input, List.of(), expressions, (List<String>) null, Set.of());
    }

    private static List<RexNode> columns(RelNode node, int offset) {
        List<RexNode> columns = new ArrayList<>();
        node.getRowType()
                .getFieldList()
                .forEach(field -> columns.add(new RexInputRef(offset + field.getIndex(), field.getType())));
        return columns;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
