package dev.tufa.execution.scan;

import static dev.tufa.execution.segment.PackedLongs.BLOCK_ROWS;

import dev.tufa.execution.segment.PackedLongs;
import dev.tufa.execution.segment.Segment;

/**
 * Tests all the lanes of a word at once. Where the values leave a lane's top bit clear, an addition carries into that
 * bit exactly if a value reaches a bound, and never into the next lane. A multiplication then gathers those bits.
 */
final class Lanes {
    /** The work for one row, where a range test on a row by itself is 1. */
    private static final double COST_PER_BYTE = 0.17;

    private static final int MAX_WIDTH = Integer.BYTES;

    /** With so few rows failing in a block, copying the runs between them beats listing rows one by one. */
    private static final int FEW_FAILURES = 4;

    private final int width;
    private final int lanesPerWord;
    private final long ones;
    private final long tops;
    private final long gatherer;
    private final long gathered;

    private final long[] passing = new long[SegmentScanner.CHUNK_ROWS / BLOCK_ROWS + 1];

    /** Fills {@link #passing} with a word for each of some blocks of rows, and in it a bit for each row. */
    private interface BlockTest {
        void apply(int firstRow, int blocks);
    }

    private Lanes(int width) {
        this.width = width;
        lanesPerWord = Long.BYTES / width;
        int bits = width * Byte.SIZE;
        ones = Long.divideUnsigned(-1L, (1L << bits) - 1);
        tops = ones << (bits - 1);
        long multiplier = 0;
        for (int lane = 0; lane < lanesPerWord; lane++) {
            multiplier |= 1L << (lane * (bits - 1));
        }
        gatherer = multiplier;
        gathered = -1L << (Long.SIZE - lanesPerWord);
    }

    private static boolean fits(long span, int width) {
        return width <= MAX_WIDTH && span >= 0 && span < 1L << (width * Byte.SIZE - 1);
    }

    /** Speeds up a kernel that passes the offsets from {@code first} to {@code last}, or all others. */
    static Kernel between(Kernel plain, PackedLongs values, long first, long last, boolean negated) {
        if (!fits(values.max() - values.min(), values.width())) {
            return plain;
        }
        Lanes lanes = new Lanes(values.width());
        long toFirst = lanes.tops - first * lanes.ones;
        long pastLast = lanes.tops - (last + 1) * lanes.ones;
        long flip = negated ? -1 : 0;
        return plain.withRangeKernel(
                COST_PER_BYTE * values.width(),
                lanes.over((row, blocks) -> lanes.between(values, row, blocks, toFirst, pastLast, flip)));
    }

    private void between(PackedLongs values, int firstRow, int blocks, long toFirst, long pastLast, long flip) {
        int position = firstRow * width;
        for (int block = 0; block < blocks; block++) {
            long bits = 0;
            for (int end = position + BLOCK_ROWS * width; position < end; position += 4 * Long.BYTES) {
                bits = push(bits, between(values.word(position), toFirst, pastLast));
                bits = push(bits, between(values.word(position + 8), toFirst, pastLast));
                bits = push(bits, between(values.word(position + 16), toFirst, pastLast));
                bits = push(bits, between(values.word(position + 24), toFirst, pastLast));
            }
            passing[block] = bits ^ flip;
        }
    }

    private static long between(long word, long toFirst, long pastLast) {
        return (word + toFirst) ^ (word + pastLast);
    }

    /** Speeds up a kernel that passes the rows where {@code left - right} is at least {@code gap}, which is 0 or 1. */
    static Kernel exceeding(Kernel plain, PackedLongs left, PackedLongs right, int gap) {
        long span = Math.max(left.max(), right.max()) - Math.min(left.min(), right.min());
        if (left.width() != right.width() || !fits(span, left.width())) {
            return plain;
        }
        Lanes lanes = new Lanes(left.width());
        long bias = lanes.tops + (left.min() - right.min() - gap) * lanes.ones;
        return plain.withRangeKernel(
                1.5 * COST_PER_BYTE * left.width(),
                lanes.over((row, blocks) -> lanes.exceeding(left, right, row, blocks, bias)));
    }

    private void exceeding(PackedLongs left, PackedLongs right, int firstRow, int blocks, long bias) {
        int position = firstRow * width;
        for (int block = 0; block < blocks; block++) {
            long bits = 0;
            for (int end = position + BLOCK_ROWS * width; position < end; position += 2 * Long.BYTES) {
                bits = push(bits, left.word(position) + bias - right.word(position));
                bits = push(bits, left.word(position + 8) + bias - right.word(position + 8));
            }
            passing[block] = bits;
        }
    }

    /** Shifts the top bit of each lane into the high end of {@code bits}. */
    private long push(long bits, long word) {
        return (bits >>> lanesPerWord) | (((word & tops) * gatherer) & gathered);
    }

    private Kernel over(BlockTest test) {
        return (rows, from, to, out, at) -> {
            int firstRow = from & -BLOCK_ROWS;
            int blocks = (to - firstRow + BLOCK_ROWS - 1) / BLOCK_ROWS;
            test.apply(firstRow, blocks);
            passing[0] &= -1L << from;
            passing[blocks - 1] &= -1L >>> -to;
            int passed = 0;
            for (int block = 0; block < blocks; block++) {
                passed += Long.bitCount(passing[block]);
            }
            if (passed > blocks * (BLOCK_ROWS - FEW_FAILURES)) {
                listRuns(firstRow, blocks, out, at);
            } else {
                listRows(firstRow, blocks, out, at);
            }
            return at + passed;
        };
    }

    private void listRows(int firstRow, int blocks, int[] out, int end) {
        for (int block = 0; block < blocks; block++) {
            int row = firstRow + block * BLOCK_ROWS;
            for (long bits = passing[block]; bits != 0; bits &= bits - 1) {
                out[end++] = row + Long.numberOfTrailingZeros(bits);
            }
        }
    }

    private void listRuns(int firstRow, int blocks, int[] out, int end) {
        for (int block = 0; block < blocks; block++) {
            for (long bits = passing[block]; bits != 0; bits &= bits + Long.lowestOneBit(bits)) {
                int start = Long.numberOfTrailingZeros(bits);
                int length = Long.numberOfTrailingZeros(~(bits >>> start));
                System.arraycopy(Segment.ALL_ROWS, firstRow + block * BLOCK_ROWS + start, out, end, length);
                end += length;
            }
        }
    }
}
