package dev.tufa.execution.codegen;

import dev.tufa.execution.runtime.Batches;
import dev.tufa.execution.runtime.Context;
import dev.tufa.execution.runtime.Profile;
import dev.tufa.spi.TufaException;
import dev.tufa.spi.data.Batch;
import dev.tufa.spi.data.Vector;
import java.math.BigInteger;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** All that a kernel reads and writes on one lane. Its public methods are what generated code calls. */
public final class Frame {
    private static final int TICKS_PER_CHECK = 16;

    /** A constant whose evaluation failed. The error is raised only if a row needs the value. */
    record Failed(TufaException error) {}

    private final Context context;
    private final Kernel kernel;
    private final Fragment.Input[] inputs;
    private final @Nullable Object[] constants;
    private final List<Profile.Cell[]> counters;
    private final List<?> attachments;
    private final Batch[] sources;
    private final @Nullable Output output;
    private int ticks;

    Frame(
            Context context,
            Kernel kernel,
            List<Fragment.Input> inputs,
            @Nullable Object[] constants,
            List<Profile.Cell[]> counters,
            List<?> attachments,
            Batch[] sources,
            @Nullable Output output) {
        this.context = context;
        this.kernel = kernel;
        this.inputs = inputs.toArray(Fragment.Input[]::new);
        this.constants = constants;
        this.counters = counters;
        this.attachments = attachments;
        this.sources = sources;
        this.output = output;
    }

    /** Runs the kernel over a batch. */
    public void run(Batch batch) {
        sources[0] = batch;
        kernel.hurryCompiler(this, batch.size);
        kernel.run(this, batch.size);
    }

    private Vector vector(int input) {
        return sources[inputs[input].source()].columns[inputs[input].column()];
    }

    public long[] longs(int input) {
        return vector(input).longs;
    }

    public double[] doubles(int input) {
        return vector(input).doubles;
    }

    public @Nullable Object[] objects(int input) {
        return vector(input).objects;
    }

    /** Where each row of the input batch finds its object, dictionary or not. */
    public int[] codes(int input) {
        int[] codes = vector(input).codes;
        return codes == null ? Batches.EVERY_ROW : codes;
    }

    public boolean @Nullable [] nulls(int input) {
        return vector(input).nulls;
    }

    public @Nullable BigInteger @Nullable [] overflows(int input) {
        return vector(input).overflow;
    }

    /** Boxes columns of a source's row, given as pairs: a position in {@code target}, then the column. */
    public void box(int source, int row, int[] pairs, @Nullable Object[] target) {
        for (int i = 0; i < pairs.length; i += 2) {
            target[pairs[i]] = source > 0 && row == 0 ? null : sources[source].columns[pairs[i + 1]].get(row);
        }
    }

    /** A boxed constant; null if it failed. */
    public @Nullable Object constant(int index) {
        return failed(index) ? null : constants[index];
    }

    public boolean failed(int index) {
        return constants[index] instanceof Failed;
    }

    public void raiseIfFailed(int index) {
        if (constants[index] instanceof Failed failed) {
            throw failed.error;
        }
    }

    public Object attachment(int index) {
        return attachments.get(index);
    }

    public void count(int counter, long rows) {
        for (Profile.Cell cell : counters.get(counter)) {
            cell.rows.add(rows);
        }
    }

    /** Called from loops that can run long without passing a batch on. */
    public void tick() {
        if (++ticks % TICKS_PER_CHECK == 0) {
            context.checkCancelled();
        }
    }

    public void checkCancelled() {
        context.checkCancelled();
    }

    /** For each output row, its row in a source. */
    public int[] rowNumbers(int source) {
        return Objects.requireNonNull(output).rowNumbers(source);
    }

    /** Where a computed column goes. */
    public Vector computed(int index) {
        return Objects.requireNonNull(output).computed(index);
    }

    /** Passes on the rows written so far. */
    public void emit(int rows) {
        if (rows > 0) {
            context.checkCancelled();
            Objects.requireNonNull(output).emit(sources, rows);
        }
    }
}
