package dev.tufa.execution.window;

import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import dev.tufa.spi.data.Vector;
import java.util.List;
import org.apache.calcite.sql.SqlKind;

/** The window functions that give another row's value. */
final class Neighbours {
    private static final int NO_ROW = -1;

    private Neighbours() {}

    /** LAG and LEAD. */
    static void shift(Call call, Peers peers, Vector result) {
        List<Vector> arguments = call.arguments();
        Vector values = arguments.get(0);
        Vector offsets = arguments.size() > 1 ? arguments.get(1) : null;
        Vector defaults = arguments.size() > 2 ? arguments.get(2) : null;
        long direction = call.function().getKind() == SqlKind.LAG ? -1 : 1;
        peers.forEachPartition((start, end) -> {
            for (int row = start; row < end; row++) {
                long source = row + direction * (offsets == null ? 1 : offsets.longs[row]);
                if (offsets != null && offsets.isNull(row)) {
                    result.setNull(row);
                } else if (source >= start && source < end) {
                    result.copy(values, (int) source, row, 1);
                } else if (defaults != null) {
                    result.copy(defaults, row, row, 1);
                } else {
                    result.setNull(row);
                }
            }
        });
    }

    /** FIRST_VALUE, LAST_VALUE and NTH_VALUE. */
    static void pick(Call call, Frames frames, Vector result) {
        SqlKind kind = call.function().getKind();
        Vector values = call.arguments().get(0);
        int[] runs = new int[Frames.MAX_BOUNDS];
        for (int row = 0; row < frames.peers.size; row++) {
            int bounds = frames.runs(row, runs);
            int source = switch (kind) {
                case FIRST_VALUE -> nth(runs, bounds, 1);
                case LAST_VALUE -> bounds == 0 ? NO_ROW : runs[bounds - 1] - 1;
                default -> {
                    Vector positions = call.arguments().get(1);
                    yield positions.isNull(row) ? NO_ROW : nth(runs, bounds, positions.longs[row]);
                }
            };
            if (source == NO_ROW) {
                result.setNull(row);
            } else {
                result.copy(values, source, row, 1);
            }
        }
    }

    private static int nth(int[] runs, int bounds, long position) {
        if (position <= 0) {
            throw new TufaException(
                    SqlState.INVALID_ARGUMENT_FOR_NTH_VALUE, "argument of nth_value must be greater than zero");
        }
        long skipped = position - 1;
        for (int i = 0; i < bounds; i += 2) {
            if (skipped < runs[i + 1] - runs[i]) {
                return runs[i] + (int) skipped;
            }
            skipped -= runs[i + 1] - runs[i];
        }
        return NO_ROW;
    }
}
