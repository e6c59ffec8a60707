package dev.tufa.execution.sort;

import dev.tufa.execution.runtime.Context;
import dev.tufa.spi.data.Batch;
import dev.tufa.spi.data.Layout;
import dev.tufa.spi.data.Vector;
import dev.tufa.spi.rex.BoxedValues;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A stable radix sort of a batch's row numbers, most significant digit first. Each key in turn is mapped to longs of
 * the same order, text a few characters at a time, and only the rows still tied go on to the next.
 */
public final class RowSorter {
    /** Scratch and result, for whoever reserves the memory. */
    public static final int BYTES_PER_ROW = 24;

    private static final int INSERTION_ROWS = 24;
    private static final int MAX_RADIX_BITS = 11;
    private static final int PARALLEL_ROWS = 1 << 14;
    private static final int TASKS_PER_LANE = 8;

    /** Text with a longer common prefix is compared whole, which bounds the recursion. */
    private static final int MAX_TEXT_OFFSET = 256;

    private final Batch batch;
    private final RowOrder order;
    private final Context context;
    private final int[] rows;
    private final long[] digits;
    private final int[] spareRows;
    private final long[] spareDigits;

    /** While set, ranges of up to {@link #taskRows} are put here to be sorted in parallel. */
    private @Nullable List<Runnable> tasks;

    private int taskRows;

    private RowSorter(Batch batch, RowOrder order, Context context) {
        this.batch = batch;
        this.order = order;
        this.context = context;
        rows = new int[batch.size];
        Arrays.setAll(rows, row -> row);
        digits = new long[batch.size];
        spareRows = new int[batch.size];
        spareDigits = new long[batch.size];
    }

    /** The batch's row numbers in order. The batch may be of any size. */
    public static int[] sort(Batch batch, RowOrder order, Context context) {
        RowSorter sorter = new RowSorter(batch, order, context);
        List<Runnable> tasks = new ArrayList<>();
        if (batch.size >= PARALLEL_ROWS && context.threads() > 1) {
            sorter.tasks = tasks;
            sorter.taskRows = batch.size / (context.threads() + 1);
        }
        sorter.sortByKey(0, batch.size, 0);
        sorter.tasks = null;
        int groups = Math.min(tasks.size(), context.threads() * TASKS_PER_LANE);
        context.forEachMorsel(
                groups,
                (lane, group) -> tasks.subList((int) ((long) tasks.size() * group / groups), (int)
                                ((long) tasks.size() * (group + 1) / groups))
                        .forEach(Runnable::run));
        return sorter.rows;
    }

    private void sortByKey(int from, int to, int keyIndex) {
        if (to - from < 2 || keyIndex == order.keys().size()) {
            return;
        }
        if (to - from <= INSERTION_ROWS) {
            insertByComparing(from, to, keyIndex);
            return;
        }
        RowOrder.Key key = order.keys().get(keyIndex);
        Vector column = batch.columns[key.column()];
        if (column.nulls == null) {
            sortValues(from, to, keyIndex, 0);
            return;
        }
        int split = separateNulls(from, to, column, key.nullsFirst());
        sortByKey(key.nullsFirst() ? from : split, key.nullsFirst() ? split : to, keyIndex + 1);
        sortValues(key.nullsFirst() ? split : from, key.nullsFirst() ? to : split, keyIndex, 0);
    }

    private int separateNulls(int from, int to, Vector column, boolean nullsFirst) {
        int front = from;
        int back = from;
        for (int i = from; i < to; i++) {
            if (column.isNull(rows[i]) == nullsFirst) {
                rows[front++] = rows[i];
            } else {
                spareRows[back++] = rows[i];
            }
        }
        System.arraycopy(spareRows, from, rows, front, back - from);
        return front;
    }

    /** Sorts rows whose key is not null and, if it is text, agrees before {@code offset}. */
    private void sortValues(int from, int to, int keyIndex, int offset) {
        if (to - from <= INSERTION_ROWS) {
            insertByComparing(from, to, keyIndex);
            return;
        }
        RowOrder.Key key = order.keys().get(keyIndex);
        Vector column = batch.columns[key.column()];
        int nextOffset = -1;
        if (column.layout == Layout.DOUBLE) {
            for (int i = from; i < to; i++) {
                digits[i] = BoxedValues.orderedBits(column.doubles[rows[i]]);
            }
        } else if (column.layout != Layout.OBJECT && column.overflow == null) {
            for (int i = from; i < to; i++) {
                digits[i] = column.longs[rows[i]];
            }
        } else if (column.get(rows[from]) instanceof String && offset < MAX_TEXT_OFFSET) {
            nextOffset = TextDigits.fill(column, rows, from, to, offset, digits, tasks == null ? null : context);
        } else {
            mergeByComparing(from, to, keyIndex);
            return;
        }
        if (key.descending()) {
            for (int i = from; i < to; i++) {
                digits[i] = ~digits[i];
            }
        }
        sortDigits(from, to, keyIndex, nextOffset);
    }

    /** @param nextOffset where tied text goes on, or -1 if equal digits mean equal keys */
    private void sortDigits(int from, int to, int keyIndex, int nextOffset) {
        if (tasks != null && to - from <= taskRows) {
            tasks.add(() -> sortDigits(from, to, keyIndex, nextOffset));
            return;
        }
        if (to - from <= INSERTION_ROWS) {
            insertByDigits(from, to);
            for (int start = from, end; start < to; start = end) {
                end = start + 1;
                while (end < to && digits[end] == digits[start]) {
                    end++;
                }
                sortTies(start, end, keyIndex, nextOffset);
            }
            return;
        }
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (int i = from; i < to; i++) {
            min = Math.min(min, digits[i]);
            max = Math.max(max, digits[i]);
        }
        if (min == max) {
            sortTies(from, to, keyIndex, nextOffset);
            return;
        }
        int start = from;
        for (int end : distribute(from, to, min, max)) {
            if (end - start > 1) {
                sortDigits(start, end, keyIndex, nextOffset);
            }
            start = end;
        }
    }

    private void sortTies(int from, int to, int keyIndex, int nextOffset) {
        if (nextOffset < 0) {
            sortByKey(from, to, keyIndex + 1);
        } else {
            sortValues(from, to, keyIndex, nextOffset);
        }
    }

    /** One counting pass over the highest bits that differ. Returns the end of each bucket. */
    private int[] distribute(int from, int to, long min, long max) {
        if (to - from > Batch.MAX_ROWS) {
            context.checkCancelled();
        }
        int bits = Math.min(MAX_RADIX_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(to - from) - 1);
        int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(max - min) - bits);
        int[] positions = new int[(int) ((max - min) >>> shift) + 1];
        for (int i = from; i < to; i++) {
            positions[(int) ((digits[i] - min) >>> shift)]++;
        }
        for (int bucket = 0, start = from; bucket < positions.length; bucket++) {
            int count = positions[bucket];
            positions[bucket] = start;
            start += count;
        }
        for (int i = from; i < to; i++) {
            int position = positions[(int) ((digits[i] - min) >>> shift)]++;
            spareDigits[position] = digits[i];
            spareRows[position] = rows[i];
        }
        System.arraycopy(spareDigits, from, digits, from, to - from);
        System.arraycopy(spareRows, from, rows, from, to - from);
        return positions;
    }

    private void insertByDigits(int from, int to) {
        for (int i = from + 1; i < to; i++) {
            long digit = digits[i];
            int row = rows[i];
            int j = i;
            for (; j > from && digits[j - 1] > digit; j--) {
                digits[j] = digits[j - 1];
                rows[j] = rows[j - 1];
            }
            digits[j] = digit;
            rows[j] = row;
        }
    }

    private void insertByComparing(int from, int to, int keyIndex) {
        for (int i = from + 1; i < to; i++) {
            int row = rows[i];
            int j = i;
            for (; j > from && order.compareFrom(keyIndex, batch, rows[j - 1], batch, row) > 0; j--) {
                rows[j] = rows[j - 1];
            }
            rows[j] = row;
        }
    }

    private void mergeByComparing(int from, int to, int keyIndex) {
        if (to - from <= INSERTION_ROWS) {
            insertByComparing(from, to, keyIndex);
            return;
        }
        context.checkCancelled();
        int middle = (from + to) >>> 1;
        mergeByComparing(from, middle, keyIndex);
        mergeByComparing(middle, to, keyIndex);
        System.arraycopy(rows, from, spareRows, from, middle - from);
        for (int left = from, right = middle, out = from; left < middle; out++) {
            boolean takeRight =
                    right < to && order.compareFrom(keyIndex, batch, rows[right], batch, spareRows[left]) < 0;
            rows[out] = takeRight ? rows[right++] : spareRows[left++];
        }
    }
}
