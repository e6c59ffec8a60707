package dev.tufa.execution;

import dev.tufa.functions.Types;
import dev.tufa.functions.Values;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import dev.tufa.spi.data.Batch;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.enumerable.EnumerableRelImplementor;
import org.apache.calcite.adapter.enumerable.JavaRowFormat;
import org.apache.calcite.adapter.enumerable.PhysTypeImpl;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Linq4j;
import org.apache.calcite.linq4j.tree.Blocks;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** A compiled plan as an {@link EnumerableRel}, so that Calcite's own operators and drivers can sit on top of it. */
public final class EnumerableRoot extends AbstractRelNode implements EnumerableRel {
    private static final long MICROS_PER_MILLI = 1000;

    private final Enumerable<Batch> batches;

    /** @param batches from {@link PreparedPlan#bind}, of the given row type */
    public EnumerableRoot(RelOptCluster cluster, RelDataType rowType, Enumerable<Batch> batches) {
        super(cluster, cluster.traitSetOf(EnumerableConvention.INSTANCE));
        this.rowType = rowType;
        this.batches = batches;
    }

    @Override
    public Result implement(EnumerableRelImplementor implementor, Prefer preference) {
        List<RelDataType> types = RelOptUtil.getFieldTypeList(getRowType());
        Enumerable<@Nullable Object[]> rows = batches.selectMany(batch -> Linq4j.asEnumerable(rows(batch, types)));
        return implementor.result(
                PhysTypeImpl.of(implementor.getTypeFactory(), getRowType(), JavaRowFormat.ARRAY, false),
                Blocks.toFunctionBlock(implementor.stash(rows, Enumerable.class)));
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        // Without it, a planner would take any two roots of one row type for the same node.
        return writer.item("plan", getId());
    }

    private static List<@Nullable Object[]> rows(Batch batch, List<RelDataType> types) {
        List<@Nullable Object[]> rows = new ArrayList<>();
        for (int row = 0; row < batch.size; row++) {
            @Nullable Object[] values = new Object[types.size()];
            for (int column = 0; column < values.length; column++) {
                Object boxed = batch.columns[column].get(row);
                values[column] = boxed == null ? null : toCalcite(boxed, types.get(column));
            }
            rows.add(values);
        }
        return rows;
    }

    /** Calcite's operators hold times in milliseconds. */
    private static @Nullable Object toCalcite(Object boxed, RelDataType type) {
        return switch (type.getSqlTypeName()) {
            case SMALLINT -> ((Long) boxed).shortValue();
            case DATE -> ((Long) boxed).intValue();
            case TIME -> (int) ((Long) boxed / MICROS_PER_MILLI);
            case TIMESTAMP, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> Math.floorDiv((Long) boxed, MICROS_PER_MILLI);
            case VARBINARY -> boxed;
            case BOOLEAN, INTEGER, BIGINT, REAL, DOUBLE, DECIMAL, CHAR, VARCHAR, UUID ->
                Values.toJava(boxed, type, ZoneOffset.UTC);
            default ->
                throw new TufaException(
                        SqlState.FEATURE_NOT_SUPPORTED,
                        "Calcite's operators cannot take a value of type " + Types.name(type));
        };
    }
}
