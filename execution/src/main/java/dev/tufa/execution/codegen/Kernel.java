package dev.tufa.execution.codegen;

/**
 * A generated loop over one batch. It holds nothing of a query, so one instance serves every thread of every query of
 * its shape.
 */
public abstract class Kernel {
    /** Fewer rows are done before the compiler would be. */
    private static final int ROWS_WORTH_COMPILING = 500;

    /** HotSpot compiles a method after 200 calls, and looks at the count on every 128th. */
    private static final int CALLS_TO_COMPILE = 256;

    /** Threads race on it, which at worst repeats or delays the calls. */
    private int rowsSeen;

    /** Over no rows it has no effect. */
    public abstract void run(Frame frame, int size);

    /**
     * Calls a new loop on no rows until HotSpot compiles it. At one call for each batch, it would stay in the
     * interpreter for its first 60,000 rows or more.
     */
    final void hurryCompiler(Frame frame, int size) {
        if (rowsSeen < ROWS_WORTH_COMPILING) {
            rowsSeen += size;
            for (int call = 0; rowsSeen >= ROWS_WORTH_COMPILING && call < CALLS_TO_COMPILE; call++) {
                run(frame, 0);
            }
        }
    }
}
