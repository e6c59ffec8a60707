package dev.tufa.execution.scan;

import static dev.tufa.execution.storage.Tables.read;
import static dev.tufa.execution.storage.Tables.row;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.greaterThan;
import static org.hamcrest.Matchers.hasSize;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.lessThan;

import dev.tufa.execution.storage.MemoryTable;
import dev.tufa.execution.storage.Tables;
import dev.tufa.functions.Types;
import dev.tufa.spi.table.ColumnFilter;
import dev.tufa.spi.table.KeyFilter;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class JoinKeysTest {
    private static final int ROWS = 60_000;
    private static final long SPREAD = 1L << 40;
    private static final MemoryTable TABLE = Tables.insert(
            Tables.empty(List.of(), Types.nullable(Types.BIGINT), Types.BIGINT),
            Tables.rows(ROWS, i -> row(i == 0 ? null : (long) i, (i - 30_000) * SPREAD)));

    private static KeyFilter keys(LongStream keys) {
        long[] all = keys.toArray();
        return KeyFilter.of(all, all.length);
    }

    private static List<ColumnFilter> on(int column, KeyFilter keys, boolean required) {
        return List.of(new ColumnFilter.JoinKeys(column, keys, required));
    }

    @Test
    void passesOnlyTheKeysWhenTheyAreDense() {
        KeyFilter keys = keys(LongStream.of(-3, 0, 1, 40_000, 40_000, 70_000));
        assertThat(keys.exact(), is(true));
        assertThat(
                read(TABLE, on(0, keys, true)), is(List.of(row(1L, -29_999 * SPREAD), row(40_000L, 10_000 * SPREAD))));
        assertThat(read(TABLE, on(0, keys(LongStream.of()), true)), is(empty()));
    }

    @Test
    void passesEveryKeyAndFewOthersWhenTheyAreSparse() {
        KeyFilter keys = keys(LongStream.range(-3000, 3000).map(i -> i * 10 * SPREAD));
        assertThat(keys.exact(), is(false));
        List<List<Object>> passed = read(TABLE, on(1, keys, true));
        assertThat(
                passed.stream()
                        .filter(row -> (Long) row.get(1) / SPREAD % 10 == 0)
                        .toList(),
                hasSize(6000));
        assertThat(passed.size(), is(lessThan(6000 + ROWS / 50)));
    }

    @Test
    void agreesWithASetWhateverTheWidthOrderAndDensity() {
        Random random = new Random(5);
        for (long span : List.of(100L, 30_000L, 3_000_000L, 1L << 32, 1L << 40)) {
            long[] values = random.longs(5000, -span / 2, span / 2).toArray();
            long[] sorted = LongStream.of(values).sorted().toArray();
            MemoryTable table = Tables.insert(
                    Tables.empty(List.of(), Types.BIGINT, Types.BIGINT),
                    Tables.rows(values.length, i -> row(values[i], sorted[i])));
            for (int count : List.of(1, 3, 100, 2000)) {
                Set<Long> wanted = random.ints(count, 2000, 2000 + 2 * count / 3 + 1)
                        .mapToObj(i -> sorted[i] + (random.nextInt(4) == 0 ? 1 : 0))
                        .collect(Collectors.toSet());
                KeyFilter keys = keys(wanted.stream().mapToLong(Long::longValue));
                for (int column : List.of(0, 1)) {
                    List<List<Object>> expected = read(table, List.of());
                    expected.removeIf(row -> !wanted.contains((Long) row.get(column)));
                    List<List<Object>> passed = read(table, on(column, keys, true));
                    passed.removeIf(row -> !keys.exact() && !wanted.contains((Long) row.get(column)));
                    assertThat(passed, is(expected));
                }
            }
        }
    }

    @Test
    void takesKeysAtBothEndsOfTheRange() {
        KeyFilter keys = keys(LongStream.of(Long.MIN_VALUE, Long.MAX_VALUE));
        assertThat(keys.mayContain(Long.MIN_VALUE) && keys.mayContain(Long.MAX_VALUE), is(true));
        assertThat(keys(LongStream.of(Long.MAX_VALUE)).mayContain(Long.MIN_VALUE), is(false));
    }

    @Test
    void dropsAFilterThatRemovesLittleUnlessItIsRequired() {
        KeyFilter keys = keys(LongStream.range(0, ROWS).filter(key -> key % 100 != 0));
        assertThat(read(TABLE, on(0, keys, true)), hasSize(ROWS - 600));
        assertThat(read(TABLE, on(0, keys, false)).size(), is(greaterThan(ROWS - 100)));
    }

    @Test
    void fillsBatchesUnderASelectiveFilter() {
        KeyFilter keys = keys(LongStream.range(1, ROWS).filter(key -> key % 20 == 0));
        List<Integer> sizes = new ArrayList<>();
        Tables.scan(TABLE, List.of(), on(0, keys, false), batch -> sizes.add(batch.size));
        assertThat(sizes, is(List.of(1024, 614, 1024, 337)));
    }
}
