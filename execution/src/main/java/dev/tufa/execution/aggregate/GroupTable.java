package dev.tufa.execution.aggregate;

import dev.tufa.execution.runtime.Batches;
import dev.tufa.execution.runtime.Reservation;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import dev.tufa.spi.data.Batch;
import dev.tufa.spi.data.Layout;
import dev.tufa.spi.data.Vector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One lane's groups: their keys, and their states. A group's state is a run of longs and a run of objects, which
 * generated code updates in place, and which all start at zero.
 */
public final class GroupTable {
    private static final int MAX_GROUPS = 1 << 28;
    private static final int MAX_FIRST_CAPACITY = 1 << 20;
    private static final int FEW_GROUPS = 256;
    private static final int ACCUMULATOR_BYTES = 64;
    private static final double SMALL_CELL_COUNT = 1 << 16;
    private static final double CELLS_PER_GROUP = 16;

    public long[] words = {};
    public @Nullable Object[] objects = {};

    final GroupKeys keys;
    final Runnable checkCancelled;
    private final int wordStride;
    private final int objectStride;
    private final double expectedGroups;
    private final Reservation memory;
    private final List<KeyCoder> coders;
    private GroupIndex index;

    /** How many groups have room for a state. Keys need room for a whole batch of new ones. */
    private int states;

    private long unreservedBytes;
    private long retainedBytes;

    GroupTable(
            List<Layout> keyLayouts,
            int wordStride,
            int objectStride,
            double expectedGroups,
            Reservation memory,
            Runnable checkCancelled) {
        this.checkCancelled = checkCancelled;
        this.wordStride = wordStride;
        this.objectStride = objectStride;
        this.expectedGroups = expectedGroups;
        this.memory = memory;
        keys = new GroupKeys(keyLayouts, memory);
        coders = keyLayouts.stream().map(KeyCoder::of).toList();
        index = keyLayouts.equals(List.of(Layout.LONG)) ? new AscendingGroups(keys) : fittingIndex();
    }

    int count() {
        return keys.count();
    }

    /** Numbers each row's group, adding the new ones. */
    void locate(Vector[] keyColumns, int size, int[] groups) {
        if (unreservedBytes > 0) {
            memory.grow(unreservedBytes);
            retainedBytes += unreservedBytes;
            unreservedBytes = 0;
        }
        makeRoom(count() + (keyColumns.length == 0 ? 1 : size));
        while (!index.locate(keyColumns, size, groups)) {
            memory.shrink(index.bytes());
            index = fittingIndex();
        }
        if (count() > states) {
            growStates(count() < FEW_GROUPS ? Math.min(keys.capacity(), 2 * count()) : keys.capacity());
        }
    }

    /** Forgets the groups of a table whose groups are adjacent, and keeps the arrays for the next ones. */
    void clear() {
        Arrays.fill(words, 0, count() * wordStride, 0);
        Arrays.fill(objects, 0, count() * objectStride, null);
        keys.clear();
        memory.shrink(retainedBytes);
        retainedBytes = 0;
        unreservedBytes = 0;
    }

    /** Tells an empty table that rows with equal keys will come one after another. */
    GroupTable adjacent() {
        memory.shrink(index.bytes());
        index = new AdjacentGroups(keys);
        return this;
    }

    /** The bytes of the values that accumulators keep. */
    long keptBytes() {
        return retainedBytes + unreservedBytes;
    }

    /** Numbers each row's group, or gives -1. Many threads may do this at once. */
    void find(Vector[] keyColumns, int size, int[] groups) {
        index.find(keyColumns, size, groups);
    }

    /** Where a measure's words start for a group. */
    int word(int group, Measure.Place place) {
        return group * wordStride + place.word();
    }

    int object(int group, int object) {
        return group * objectStride + object;
    }

    @Nullable
    Object held(int group, int object) {
        return objects[object(group, object)];
    }

    /** Whether accumulators hold more than a few values. */
    boolean keepsValues() {
        return retainedBytes > 0;
    }

    /** Counts values that an accumulator keeps; they are reserved with the next batch. */
    void retain(@Nullable Object[] values) {
        for (Object value : values) {
            // Text is held twice more while it is joined into the result.
            unreservedBytes += Batches.objectBytes(value) + (value instanceof String text ? 2L * text.length() : 0);
        }
    }

    void retainBytes(int bytes) {
        unreservedBytes += bytes;
    }

    /** Puts a value in place of a state's object, and counts what it adds to that one's size. */
    void replace(int position, Object value) {
        unreservedBytes += Batches.objectBytes(value) - Batches.objectBytes(objects[position]);
        objects[position] = value;
    }

    private GroupIndex fittingIndex() {
        double groups = Math.max(count(), Math.min(expectedGroups, MAX_FIRST_CAPACITY));
        double allowed = Math.min(MAX_GROUPS, Math.max(SMALL_CELL_COUNT, CELLS_PER_GROUP * groups));
        for (double cells = CodedGroups.cellCount(coders);
                cells <= SparseGroups.MAX_CELLS;
                cells = CodedGroups.cellCount(coders)) {
            CodedGroups coded;
            if (cells <= allowed) {
                coded = new DirectGroups(keys, coders, memory);
            } else {
                // Only half of the spare bits are used, which leaves the rest for a key that outgrows its share.
                long factor = (long) Math.pow(SparseGroups.MAX_CELLS / cells, 0.5 / coders.size());
                coders.forEach(coder -> coder.stretch(factor));
                coded = new SparseGroups(keys, coders, memory);
            }
            if (coded.load()) {
                return coded;
            }
            memory.shrink(coded.bytes());
        }
        return new HashedGroups(keys, memory);
    }

    private void makeRoom(int groups) {
        int old = keys.capacity();
        if (groups <= old) {
            return;
        }
        // The estimate is trusted once the first few thousand groups bear it out.
        long wanted = old < 2 * Batch.MAX_ROWS
                ? 0
                : (long) Math.min(Math.min(expectedGroups, MAX_FIRST_CAPACITY), 32.0 * old);
        long capacity = Math.max(groups, Math.max(2L * old, wanted));
        if (capacity > MAX_GROUPS || capacity * Math.max(wordStride, objectStride) >= Integer.MAX_VALUE) {
            throw new TufaException(SqlState.OUT_OF_MEMORY, "out of memory: an aggregate has too many groups");
        }
        keys.resize((int) capacity);
    }

    private void growStates(int capacity) {
        memory.grow((capacity - states) * ((long) wordStride * Long.BYTES + (long) objectStride * ACCUMULATOR_BYTES));
        states = capacity;
        words = Arrays.copyOf(words, capacity * wordStride);
        objects = Arrays.copyOf(objects, capacity * objectStride);
    }
}
