package dev.tufa.execution.window;

import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import dev.tufa.spi.data.Vector;
import org.apache.calcite.sql.SqlKind;

/** The window functions that depend on a row's place alone. */
final class Rankings {
    private Rankings() {}

    static void compute(Call call, Peers peers, Vector result) {
        SqlKind kind = call.function().getKind();
        peers.forEachPartition((start, end) -> {
            for (int row = start; row < end; row++) {
                switch (kind) {
                    case ROW_NUMBER -> result.longs[row] = row - start + 1L;
                    case RANK -> result.longs[row] = peers.firstPeer(row) - start + 1L;
                    case DENSE_RANK -> result.longs[row] = peers.group(row) - peers.group(start) + 1L;
                    case PERCENT_RANK ->
                        result.doubles[row] = (double) (peers.firstPeer(row) - start) / Math.max(end - start - 1, 1);
                    case CUME_DIST -> result.doubles[row] = (double) (peers.afterLastPeer(row) - start) / (end - start);
                    default -> {
                        Vector buckets = call.arguments().get(0);
                        if (buckets.isNull(start)) {
                            result.setNull(row);
                        } else {
                            result.longs[row] = bucket(row - start, end - start, buckets.longs[start]);
                        }
                    }
                }
            }
        });
    }

    /** Buckets differ in size by one row at most, and the larger ones come first. */
    private static long bucket(int position, int rows, long buckets) {
        if (buckets <= 0) {
            throw new TufaException(SqlState.INVALID_ARGUMENT_FOR_NTILE, "argument of ntile must be greater than zero");
        }
        long smallSize = rows / buckets;
        long largeBuckets = rows % buckets;
        return position < largeBuckets * (smallSize + 1)
                ? position / (smallSize + 1) + 1
                : (position - largeBuckets) / smallSize + 1;
    }
}
