package dev.tufa.functions.aggregate;

import dev.tufa.spi.data.Layout;
import dev.tufa.spi.rex.BoxedValues;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import org.apache.calcite.rel.type.RelDataType;

/** A growing bag of values that are not null, to be read by their place in ascending order. */
public sealed interface Ranked {
    void add(Object value);

    void addAll(Ranked other);

    int size();

    Object get(int rank);

    static Supplier<Ranked> of(RelDataType type) {
        Layout layout = Layout.of(type);
        if (layout == Layout.LONG || layout == Layout.DOUBLE) {
            return () -> new Words(layout == Layout.DOUBLE);
        }
        Comparator<Object> order = BoxedValues.comparator(type);
        return () -> new Boxes(order);
    }

    /** Values of any type, sorted when first read. */
    final class Boxes implements Ranked {
        private final Comparator<Object> order;
        private final List<Object> values = new ArrayList<>();
        private int sortedSize;

        Boxes(Comparator<Object> order) {
            this.order = order;
        }

        @Override
        public void add(Object value) {
            values.add(value);
        }

        @Override
        public void addAll(Ranked other) {
            values.addAll(((Boxes) other).values);
        }

        @Override
        public int size() {
            return values.size();
        }

        @Override
        public Object get(int rank) {
            if (sortedSize != values.size()) {
                values.sort(order);
                sortedSize = values.size();
            }
            return values.get(rank);
        }
    }

    /** Longs, or doubles as longs of the same order. The first few ranks are found by selection, without a sort. */
    final class Words implements Ranked {
        private static final int MAX_SELECTIONS = 6;

        private final boolean doubles;
        private long[] words = new long[4];
        private int size;
        private int reads;

        /** No word before this place is greater than the one in it, and none after it is less. */
        private int settled = -1;

        public Words(boolean doubles) {
            this.doubles = doubles;
        }

        @Override
        public void add(Object value) {
            addWord(doubles ? BoxedValues.orderedBits((Double) value) : (Long) value);
        }

        /** Adds a long, or a double's {@link BoxedValues#orderedBits}. */
        public void addWord(long word) {
            makeRoom(1);
            words[size++] = word;
        }

        @Override
        public void addAll(Ranked other) {
            Words that = (Words) other;
            makeRoom(that.size);
            System.arraycopy(that.words, 0, words, size, that.size);
            size += that.size;
        }

        private void makeRoom(int more) {
            if (size + more > words.length) {
                words = Arrays.copyOf(words, Math.max(size + more, size + size / 2));
            }
            reads = 0;
            settled = -1;
        }

        @Override
        public int size() {
            return size;
        }

        @Override
        public Object get(int rank) {
            if (reads < MAX_SELECTIONS && rank != settled) {
                select(rank > settled ? settled + 1 : 0, rank > settled ? size - 1 : settled - 1, rank);
                settled = rank;
                if (++reads == MAX_SELECTIONS) {
                    Arrays.sort(words, 0, size);
                }
            }
            return doubles ? (Object) BoxedValues.fromOrderedBits(words[rank]) : (Object) words[rank];
        }

        /** Hoare's selection within {@code [first..last]}; random pivots make it linear on any input. */
        private void select(int first, int last, int rank) {
            int low = first;
            int high = last;
            while (low < high) {
                long pivot = words[ThreadLocalRandom.current().nextInt(low, high + 1)];
                int less = moveForward(low, high, pivot, false);
                if (rank < less) {
                    high = less - 1;
                } else {
                    low = moveForward(less, high, pivot, true);
                    if (rank < low) {
                        return;
                    }
                }
            }
        }

        /** Moves the words below the pivot, or equal to it, to the front without branching; returns where they end. */
        private int moveForward(int low, int high, long pivot, boolean equal) {
            int end = low;
            for (int i = low; i <= high; i++) {
                long word = words[i];
                words[i] = words[end];
                words[end] = word;
                end += (equal ? word == pivot : word < pivot) ? 1 : 0;
            }
            return end;
        }
    }
}
