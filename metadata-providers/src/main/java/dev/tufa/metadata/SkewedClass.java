package dev.tufa.metadata;

import dev.tufa.metadata.gather.KeyIndex;
import dev.tufa.metadata.gather.Keys;
import dev.tufa.spi.data.Vector;
import dev.tufa.spi.statistics.ColumnStatistics;
import dev.tufa.spi.statistics.FrequentValues;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** A class of equal columns whose frequent keys are followed one by one, and all other keys as one uniform tail. */
final class SkewedClass {
    /** The frequent values of a member, and the slot of each. */
    record KeyList(FrequentValues values, int[] slots) {}

    /** Below this skew a member's frequent values are too like the rest to be worth following. */
    private static final double LEAST_FOLLOWED_SKEW = 1.2;

    final KeyClass keys;

    /** The members that are columns of filtered tables, at most one from each relation. */
    final List<KeyClass.Member> members;

    /** The relations of those members. */
    final long relations;

    final double skew;
    final List<KeyList> lists = new ArrayList<>();
    private final List<ColumnStatistics> statistics;
    private KeyIndex index = new KeyIndex(0);

    SkewedClass(KeyClass keys, List<KeyClass.Member> members, Columns columns) {
        this.keys = keys;
        this.members = members;
        relations =
                members.stream().mapToLong(member -> 1L << member.relation()).sum();
        statistics = members.stream()
                .map(member -> Objects.requireNonNull(columns.origin(member.column())))
                .filter(origin -> !origin.isKey())
                .map(Origin::statistics)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        skew = statistics.stream().mapToDouble(SkewedClass::skew).max().orElse(1);
    }

    /** How many times larger a column's join with itself is than if its values were equally frequent. */
    static double skew(ColumnStatistics column) {
        double present = 1 - column.nullShare();
        double rest = column.restShare() * column.restShare() / Math.max(1, column.restDistinct());
        return present <= 0
                ? 1
                : (column.frequent().collisionChance() + rest) * column.distinct() / (present * present);
    }

    /** Gives a slot to each member's most frequent keys, at most {@code limit} from each. */
    void chooseKeys(int limit) {
        index = new KeyIndex(
                statistics.stream().mapToInt(column -> column.frequent().size()).sum());
        for (ColumnStatistics column : statistics) {
            FrequentValues frequent = column.frequent();
            if (skew(column) >= LEAST_FOLLOWED_SKEW) {
                double least = frequent.size() <= limit ? 0 : shareAtRank(frequent, limit);
                int[] slots = new int[frequent.size()];
                for (int i = 0; i < slots.length; i++) {
                    slots[i] = frequent.share(i) > least
                            ? index.add(Keys.of(frequent.values().get(i)))
                            : -1;
                }
                lists.add(new KeyList(frequent, slots));
            }
        }
    }

    private static double shareAtRank(FrequentValues frequent, int rank) {
        double[] shares = IntStream.range(0, frequent.size())
                .mapToDouble(frequent::share)
                .sorted()
                .toArray();
        return shares[shares.length - 1 - rank];
    }

    KeyClass.Member member(int relation) {
        return members.stream()
                .filter(member -> member.relation() == relation)
                .findFirst()
                .orElseThrow();
    }

    /** The slot of all keys that have none of their own; those before it are the frequent keys'. */
    int tail() {
        return index.size();
    }

    int nulls() {
        return index.size() + 1;
    }

    int slots() {
        return index.size() + 2;
    }

    int slotOf(long key) {
        int slot = index.find(key);
        return slot < 0 ? tail() : slot;
    }

    int[] slotsOf(Vector vector, int size) {
        long[] values = new Keys().of(vector, size);
        int[] slots = new int[size];
        for (int row = 0; row < size; row++) {
            slots[row] = vector.isNull(row) ? nulls() : slotOf(values[row]);
        }
        return slots;
    }
}
