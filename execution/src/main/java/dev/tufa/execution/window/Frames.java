package dev.tufa.execution.window;

import org.apache.calcite.rel.core.Window;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.rex.RexWindowExclusion;

/** The frame of each row: a run of its partition, which EXCLUDE may cut into as many as three. */
final class Frames {
    static final int MAX_BOUNDS = 6;

    /** Finds a row's first row in the frame, or the one after its last, in the partition {@code [start..end)}. */
    interface Edge {
        int of(int row, int start, int end);
    }

    final Peers peers;
    final boolean countsGroups;
    private final RexWindowExclusion exclusion;
    private final int[] starts;
    private final int[] ends;

    Frames(Window.Group window, boolean countsGroups, Peers peers, Offsets offsets) {
        this.peers = peers;
        this.countsGroups = countsGroups;
        exclusion = window.exclude;
        starts = edges(edge(window.isRows, window.lowerBound, 0, offsets));
        ends = edges(edge(window.isRows, window.upperBound, 1, offsets));
    }

    private int[] edges(Edge edge) {
        int[] edges = new int[peers.size];
        peers.forEachPartition((start, end) -> {
            for (int row = start; row < end; row++) {
                edges[row] = edge.of(row, start, end);
            }
        });
        return edges;
    }

    /** {@code past} is 0 for a frame's start, and 1 for its end, which lies past the row or group that it names. */
    private Edge edge(boolean rows, RexWindowBound bound, int past, Offsets offsets) {
        if (bound.isUnbounded()) {
            return bound.isPreceding() ? (row, start, end) -> start : (row, start, end) -> end;
        }
        if (!rows && !bound.isCurrentRow()) {
            return offsets.byValue(bound, past == 1, peers);
        }
        long distance = (bound.isCurrentRow() ? 0 : offsets.count(bound)) + past;
        if (rows && !countsGroups) {
            return (row, start, end) -> clamp(row + distance, start, end);
        }
        return (row, start, end) ->
                peers.groupStart(clamp(peers.group(row) + distance, peers.group(start), peers.group(end - 1) + 1));
    }

    private static int clamp(long value, int least, int most) {
        return (int) Math.max(least, Math.min(value, most));
    }

    /** Whether each frame is one run, neither end of which is before that of the row before. */
    boolean slideForward() {
        for (int row = 1; row < starts.length; row++) {
            if (starts[row] < starts[row - 1] || ends[row] < ends[row - 1]) {
                return false;
            }
        }
        return exclusion == RexWindowExclusion.EXCLUDE_NO_OTHER;
    }

    int start(int row) {
        return starts[row];
    }

    int end(int row) {
        return ends[row];
    }

    /** Writes the start and end of each run of a row's frame, in order and none empty; returns how many it wrote. */
    int runs(int row, int[] bounds) {
        int start = starts[row];
        int end = ends[row];
        if (exclusion == RexWindowExclusion.EXCLUDE_NO_OTHER) {
            return append(bounds, 0, start, end);
        }
        boolean alone = exclusion == RexWindowExclusion.EXCLUDE_CURRENT_ROW;
        int count = append(bounds, 0, start, Math.min(end, alone ? row : peers.firstPeer(row)));
        if (exclusion == RexWindowExclusion.EXCLUDE_TIES) {
            count = append(bounds, count, Math.max(start, row), Math.min(end, row + 1));
        }
        return append(bounds, count, Math.max(start, alone ? row + 1 : peers.afterLastPeer(row)), end);
    }

    private static int append(int[] bounds, int count, int start, int end) {
        bounds[count] = start;
        bounds[count + 1] = end;
        return start < end ? count + 2 : count;
    }
}
