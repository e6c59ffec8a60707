package dev.tufa.rules.physical;

import dev.tufa.cost.Size;
import dev.tufa.enforcers.Estimate;
import dev.tufa.enforcers.Group;
import dev.tufa.enforcers.Input;
import dev.tufa.enforcers.Memo;
import dev.tufa.metadata.Estimator;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** Implements a Join: computes its keys below it where they are not columns, and leaves the rest to {@link JoinStrategies}. */
final class ImplementJoin {
    private static final double KEY_BYTES = 8;

    private final Memo memo;
    private final Estimator estimator;
    private final JoinRelType type;
    private final PhysicalJoin.@Nullable Side steady;

    /** @param steady in a loop, the one input that is the same in every round */
    ImplementJoin(Memo memo, Estimator estimator, Join join, PhysicalJoin.@Nullable Side steady) {
        this.memo = memo;
        this.estimator = estimator;
        this.type = join.getJoinType();
        this.steady = steady;
    }

    Group seed(Estimate estimate, JoinCondition condition, Input left, Input right) {
        int leftCount = left.columnCount();
        List<RexNode> leftExtras = new ArrayList<>();
        List<RexNode> rightExtras = new ArrayList<>();
        List<HashJoin.Key> keys = new ArrayList<>();
        for (JoinCondition.Equality equality : condition.equalities()) {
            keys.add(new HashJoin.Key(
                    column(equality.left(), leftCount, leftExtras),
                    column(RexUtil.shift(equality.right(), -leftCount), right.columnCount(), rightExtras),
                    equality.nulls()));
        }
        RexNode residual = and(condition.rest());

        if (leftExtras.isEmpty() && rightExtras.isEmpty()) {
            return new JoinStrategies(memo, estimate, type, left, right, keys, residual).seed(estimator, steady);
        }

        RelDataTypeFactory.Builder wide = memo.rexBuilder().getTypeFactory().builder();
        List<RexNode> outputs = new ArrayList<>();
        List<RelDataTypeField> fields = estimate.rowType().getFieldList();
        wide.addAll(fields.subList(0, leftCount));
        addKeyFields(wide, leftExtras, type.generatesNullsOnLeft());
        wide.addAll(fields.subList(leftCount, fields.size()));
        if (type.projectsRight() && type != JoinRelType.LEFT_MARK) {
            addKeyFields(wide, rightExtras, type.generatesNullsOnRight());
        }
        for (RelDataTypeField field : fields) {
            int index = field.getIndex();
            outputs.add(new RexInputRef(index < leftCount ? index : index + leftExtras.size(), field.getType()));
        }
        Group joined = new JoinStrategies(
                        memo,
                        new Estimate(wide.uniquify().build(), estimate.size(), null),
                        type,
                        widen(left, leftExtras),
                        widen(right, rightExtras),
                        keys,
                        residual == null ? null : RexUtil.shift(residual, leftCount, leftExtras.size()))
                .seed(estimator, steady);
        return ImplementProject.of(memo, estimate, joined, outputs);
    }

    /** The column that holds a key, which is added to {@code extras} if the input lacks it. */
    private static int column(RexNode key, int columnCount, List<RexNode> extras) {
        if (key instanceof RexInputRef column) {
            return column.getIndex();
        }
        if (!extras.contains(key)) {
            extras.add(key);
        }
        return columnCount + extras.indexOf(key);
    }

    private @Nullable RexNode and(List<RexNode> conjuncts) {
        if (conjuncts.size() <= 1) {
            return conjuncts.isEmpty() ? null : conjuncts.get(0);
        }
        return memo.rexBuilder().makeCall(SqlStdOperatorTable.AND, conjuncts);
    }

    private void addKeyFields(RelDataTypeFactory.Builder row, List<RexNode> extras, boolean padded) {
        for (RexNode key : extras) {
            row.add("$key", key.getType()).nullable(padded || key.getType().isNullable());
        }
    }

    private Input widen(Input input, List<RexNode> extras) {
        if (extras.isEmpty()) {
            return input;
        }
        RelDataType rowType = input.estimate().rowType();
        List<RexNode> expressions = new ArrayList<>(memo.rexBuilder().identityProjects(rowType));
        expressions.addAll(extras);
        RelDataTypeFactory.Builder row = memo.rexBuilder().getTypeFactory().builder();
        addKeyFields(row.addAll(rowType.getFieldList()), extras, false);
        Size size = new Size(input.rows(), input.size().width() + KEY_BYTES * extras.size());
        return ImplementProject.of(memo, new Estimate(row.uniquify().build(), size, null), input, expressions);
    }
}
