package dev.tufa.execution.segment;

/** The rows of a segment that make one batch. Where few are left out it also knows their runs, which decode faster. */
public final class Selection {
    /** Starting a run costs about what this many rows gain from being in one. */
    private static final int MIN_MEAN_RUN = 100;

    private static final int MAX_RUNS = 16;

    int[] rows = Segment.ALL_ROWS;
    int from;
    int count;

    /** The number of runs of consecutive rows, or 0 if they are too many. */
    int runs;

    /** The index among the selected rows at which each run ends. */
    final int[] runEnds = new int[MAX_RUNS];

    /** Selects the ascending row numbers {@code rows[from..from+count)}, of which there is at least one. */
    public void set(int[] rows, int from, int count) {
        this.rows = rows;
        this.from = from;
        this.count = count;
        runs = 0;
        if (row(count - 1) - row(0) > count + count / 8) {
            return;
        }
        int allowed = Math.min(MAX_RUNS, 1 + count / MIN_MEAN_RUN);
        int start = 0;
        while (start < count && runs < allowed) {
            start = endOfRun(start);
            runEnds[runs++] = start;
        }
        runs = start < count ? 0 : runs;
    }

    public int row(int index) {
        return rows[from + index];
    }

    private int endOfRun(int start) {
        int inside = start;
        int outside = count;
        for (int probe = count - 1; inside + 1 < outside; probe = (inside + outside) >>> 1) {
            if (row(probe) - row(start) == probe - start) {
                inside = probe;
            } else {
                outside = probe;
            }
        }
        return outside;
    }
}
