package dev.tufa.execution.window;

import dev.tufa.functions.number.Floats;
import dev.tufa.spi.data.Layout;
import dev.tufa.spi.data.Vector;
import dev.tufa.spi.rex.BoxedValues;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;

/**
 * MIN and MAX of numbers and times, and SUM and AVG of doubles, over frames that slide forward, in constant time for each
 * row. A frame is folded in two parts that meet at a pivot: backward to its start, from a table that is made anew once
 * the start passes the pivot, and forward to its end. Nothing is ever subtracted, so a sum loses no digits.
 */
final class SlidingFolds {
    private final SqlKind kind;
    private final boolean adds;
    private final long neutral;

    /** Each row's value in a word that {@link #fold} takes, or the neutral one if the row does not count. */
    private final long[] words;

    private SlidingFolds(Call call, int[] counts) {
        kind = call.function().getKind();
        adds = kind == SqlKind.SUM || kind == SqlKind.AVG;
        neutral = adds ? Double.doubleToRawLongBits(-0.0) : kind == SqlKind.MIN ? Long.MAX_VALUE : Long.MIN_VALUE;
        Vector values = call.arguments().get(0);
        words = new long[counts.length - 1];
        for (int row = 0; row < words.length; row++) {
            long word = values.layout != Layout.DOUBLE
                    ? values.longs[row]
                    : adds
                            ? Double.doubleToRawLongBits(values.doubles[row])
                            : BoxedValues.orderedBits(values.doubles[row]);
            words[row] = counts[row + 1] > counts[row] ? word : neutral;
        }
    }

    /** Returns false, having written nothing, if the call or the frames are of another kind. */
    static boolean compute(Call call, Frames frames, Vector result) {
        boolean fits = switch (call.function().getKind()) {
            case MIN, MAX -> result.layout != Layout.OBJECT && call.arguments().get(0).overflow == null;
            case SUM, AVG -> call.type().getSqlTypeName() == SqlTypeName.DOUBLE;
            default -> false;
        };
        if (!fits || !frames.slideForward()) {
            return false;
        }
        int[] counts = call.runningCounts(frames.peers.size);
        new SlidingFolds(call, counts).slide(frames, counts, result);
        return true;
    }

    private void slide(Frames frames, int[] counts, Vector result) {
        long[] backward = new long[words.length + 1];
        long forward = neutral;
        int pivot = 0;
        int reached = 0;
        for (int row = 0; row < words.length; row++) {
            int start = frames.start(row);
            int end = frames.end(row);
            if (counts[end] <= counts[start]) {
                result.setNull(row);
                continue;
            }
            if (start > pivot) {
                reached = Math.max(reached, start);
                pivot = reached;
                forward = neutral;
                backward[pivot] = neutral;
                for (int i = pivot - 1; i >= start; i--) {
                    backward[i] = fold(words[i], backward[i + 1]);
                }
            }
            for (; reached < end; reached++) {
                forward = fold(forward, words[reached]);
            }
            write(start == pivot ? forward : fold(backward[start], forward), counts[end] - counts[start], result, row);
        }
    }

    private long fold(long a, long b) {
        if (adds) {
            return Double.doubleToRawLongBits(Floats.add(Double.longBitsToDouble(a), Double.longBitsToDouble(b)));
        }
        return kind == SqlKind.MIN ? Math.min(a, b) : Math.max(a, b);
    }

    private void write(long word, int count, Vector result, int row) {
        if (adds) {
            result.doubles[row] = Double.longBitsToDouble(word) / (kind == SqlKind.AVG ? count : 1);
        } else if (result.layout == Layout.DOUBLE) {
            result.doubles[row] = BoxedValues.fromOrderedBits(word);
        } else {
            result.longs[row] = word;
        }
    }
}
