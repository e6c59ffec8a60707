package dev.tufa.execution.codegen;

import static dev.tufa.execution.codegen.Syntax.CONTINUE;
import static dev.tufa.execution.codegen.Syntax.ZERO;
import static dev.tufa.execution.codegen.Syntax.at;
import static dev.tufa.execution.codegen.Syntax.call;
import static dev.tufa.execution.codegen.Syntax.cast;
import static dev.tufa.execution.codegen.Syntax.isUnset;
import static dev.tufa.execution.codegen.Syntax.literal;
import static dev.tufa.execution.codegen.Syntax.longLiteral;
import static dev.tufa.execution.codegen.Syntax.not;

import dev.tufa.execution.runtime.Context;
import dev.tufa.functions.Types;
import dev.tufa.spi.data.Batch;
import dev.tufa.spi.data.Layout;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.linq4j.tree.ParameterExpression;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** Writes the loop of one kernel: for each row of a batch, its steps, one inside the other. */
public final class KernelWriter {
    public static final ParameterExpression FRAME = Expressions.parameter(Frame.class, "frame");
    private static final ParameterExpression SIZE = Expressions.parameter(int.class, "size");

    private final Block block = new Block();
    private final ParameterExpression inputRow = block.name(int.class);
    private final List<Function<Context, @Nullable Object>> constants = new ArrayList<>();
    private final List<List<Integer>> countedNodes = new ArrayList<>();
    private final List<Expression> counters = new ArrayList<>();
    private int attachments;
    private int sources = 1;

    /** Whether a step has skipped or repeated rows: at all, and since the last counter. */
    private boolean rowsChanged;

    private boolean rowsChangedSinceCount;

    private KernelWriter() {}

    /** A loop that passes on the last step's rows. */
    public static Fragment emitting(List<RelDataType> inputTypes, List<Step> steps) {
        KernelWriter writer = new KernelWriter();
        return writer.finish(writer.writeSteps(inputTypes, steps), true);
    }

    /** A loop that is run for what its steps do. */
    public static Fragment absorbing(List<RelDataType> inputTypes, List<Step> steps) {
        KernelWriter writer = new KernelWriter();
        writer.writeSteps(inputTypes, steps);
        return writer.finish(List.of(), false);
    }

    public Block block() {
        return block;
    }

    /** The current row's number in the input batch. */
    public Expression inputRow() {
        return inputRow;
    }

    /** The next of the objects that the operator gives each frame. */
    public Expression attachment(Class<?> type) {
        return block.hoist(cast(call(FRAME, "attachment", literal(attachments++)), type));
    }

    /** Declares the next of the batches that the operator gives each frame, and returns its number. */
    public int source() {
        return sources++;
    }

    /** The columns of a source at a row; if {@code padded}, row 0 is all nulls. */
    public List<Column> columns(int source, List<RelDataType> types, Expression row, boolean padded) {
        List<Column> columns = new ArrayList<>();
        for (RelDataType type : types) {
            columns.add(new StoredColumn(type, source, columns.size(), row, padded));
        }
        return columns;
    }

    public void skipUnless(Expression test) {
        block.jumpIf(not(test), CONTINUE);
        changeRows();
    }

    /** Says that what follows runs another number of times than what came before. */
    public void changeRows() {
        rowsChanged = true;
        rowsChangedSinceCount = true;
    }

    /** A value that is fixed for a run, as an object of the given class. It must not fail. */
    public Expression constant(Class<?> type, Function<Context, @Nullable Object> value) {
        constants.add(value);
        return block.hoist(cast(call(FRAME, "constant", literal(constants.size() - 1)), type));
    }

    /** Like {@link #constant}, for a value that may fail. The error is raised if a row gets here. */
    public Expression fallibleConstant(Class<?> type, Function<Context, @Nullable Object> value) {
        Expression index = literal(constants.size());
        block.when(block.hoist(call(FRAME, "failed", index)), () -> block.add(call(FRAME, "raiseIfFailed", index)));
        return constant(type, value);
    }

    void count(int nodeId) {
        if (counters.isEmpty() || rowsChangedSinceCount) {
            countedNodes.add(new ArrayList<>());
            counters.add(rowsChanged ? block.hoist(longLiteral(0)) : SIZE);
            if (rowsChanged) {
                block.add(Expressions.postIncrementAssign(counters.get(counters.size() - 1)));
            }
            rowsChangedSinceCount = false;
        }
        countedNodes.get(countedNodes.size() - 1).add(nodeId);
    }

    private List<Column> writeSteps(List<RelDataType> inputTypes, List<Step> steps) {
        block.enter(body -> Expressions.for_(
                Expressions.declare(0, inputRow, ZERO),
                Expressions.lessThan(inputRow, SIZE),
                Expressions.postIncrementAssign(inputRow),
                body));
        List<Column> row = columns(0, inputTypes, inputRow, false);
        for (Step step : steps) {
            row = step.write(this, row);
        }
        return row;
    }

    private Fragment finish(List<Column> row, boolean emits) {
        Expression written = rowsChanged && emits ? block.hoist(ZERO) : inputRow;
        List<Output.Origin> origins = new ArrayList<>();
        List<Layout> computed = new ArrayList<>();
        List<RelDataType> types = new ArrayList<>();
        BitSet numbered = new BitSet();
        for (Column column : row) {
            Layout layout = Layout.of(column.type());
            if (column instanceof StoredColumn stored) {
                origins.add(new Output.Origin(stored.source(), stored.column(), stored.padded(), layout));
                if (!numbered.get(stored.source()) && (rowsChanged || stored.source() > 0)) {
                    numbered.set(stored.source());
                    Expression numbers = block.hoist(call(FRAME, "rowNumbers", literal(stored.source())));
                    block.assign(at(numbers, written), stored.row());
                }
                types.add(stored.padded() ? Types.nullable(stored.type()) : stored.type());
            } else {
                origins.add(new Output.Origin(Output.COMPUTED, computed.size(), false, layout));
                Value value = column.read(block);
                store(value, computed.size(), written);
                computed.add(layout);
                types.add(Types.withNullability(value.type(), value.isNull() != Syntax.FALSE));
            }
        }
        if (written != inputRow) {
            advance(written);
        }
        block.leaveTo(1);
        for (int i = 0; i < counters.size(); i++) {
            block.add(call(FRAME, "count", literal(i), counters.get(i)));
        }
        if (emits) {
            block.add(call(FRAME, "emit", rowsChanged ? written : SIZE));
        }
        return new Fragment(block.source(), block.inputs(), constants, countedNodes, types, origins, computed);
    }

    private void advance(Expression written) {
        block.add(Expressions.postIncrementAssign(written));
        if (sources > 1) {
            block.when(Expressions.equal(written, literal(Batch.MAX_ROWS)), () -> {
                block.add(call(FRAME, "emit", written));
                block.assign(written, ZERO);
            });
        }
    }

    private void store(Value value, int index, Expression position) {
        Expression vector = block.hoist(call(FRAME, "computed", literal(index)));
        String array = switch (value.layout()) {
            case LONG, WIDE -> "longs";
            case DOUBLE -> "doubles";
            case OBJECT -> "objects";
        };
        block.when(value.isNull(), () -> block.add(call(vector, "setNull", position)), () -> {
            block.assign(at(block.hoist(Expressions.field(vector, array)), position), value.stored());
            block.when(
                    not(isUnset(value.overflow())),
                    () -> block.add(call(vector, "setOverflow", position, value.overflow())));
        });
    }
}
