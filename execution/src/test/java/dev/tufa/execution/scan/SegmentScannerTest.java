package dev.tufa.execution.scan;

import static dev.tufa.execution.storage.Tables.row;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.is;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import dev.tufa.execution.storage.MemoryTable;
import dev.tufa.execution.storage.Tables;
import dev.tufa.functions.Types;
import dev.tufa.spi.data.Batch;
import dev.tufa.spi.table.ColumnFilter;
import dev.tufa.spi.table.Scanner;
import dev.tufa.spi.table.Split;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import org.apache.calcite.sql.SqlKind;
import org.junit.jupiter.api.Test;

/** Word-wide kernels at the edges of each lane width, over splits that start and end anywhere. */
class SegmentScannerTest {
    private static final int ROWS = 5000;
    private static final List<Long> SPANS =
            List.of(1L, 127L, 128L, 255L, 32_767L, 32_768L, (1L << 31) - 1, 1L << 31, 1L << 50);

    private final Random random = new Random(6);

    private long near(long base, long span) {
        return base + (random.nextInt(200) == 0 ? span * random.nextInt(2) : random.nextLong(span + 1));
    }

    private void check(List<List<Object>> rows, ColumnFilter filter, Predicate<List<Object>> passes) {
        MemoryTable table =
                Tables.insert(Tables.empty(List.of(), Types.BIGINT, Types.BIGINT, Types.nullable(Types.TEXT)), rows);
        Scanner scanner = table.scan(List.of(0, 1, 2), List.of(filter));
        for (int round = 0; round < 4; round++) {
            int from = round == 0 ? 0 : random.nextInt(ROWS);
            int to = round == 0 ? ROWS : random.nextInt(from, ROWS + 1);
            scanner.open(new Split(0, from, to));
            List<List<Object>> found = new ArrayList<>();
            for (Batch batch = scanner.next(); batch != null; batch = scanner.next()) {
                for (int i = 0; i < batch.size; i++) {
                    found.add(row(batch.columns[0].get(i), batch.columns[1].get(i), batch.columns[2].get(i)));
                }
            }
            assertThat(
                    filter.toString(),
                    found.equals(rows.subList(from, to).stream().filter(passes).toList()),
                    is(true));
        }
    }

    private List<List<Object>> rows(long span, long shift) {
        return Tables.rows(ROWS, i -> row(near(-7, span), near(shift - 7, span), i % 5 == 0 ? null : "v" + i % 9));
    }

    @Test
    void testsRanges() {
        for (long span : SPANS) {
            List<List<Object>> rows = rows(span, 0);
            for (Range<Long> range :
                    List.of(Range.atMost(-7L), Range.atLeast(span - 7), Range.closed(span / 4 - 7, span / 2 - 7))) {
                RangeSet<Long> inside = ImmutableRangeSet.of(range);
                for (RangeSet<Long> set : List.of(inside, inside.complement())) {
                    check(rows, new ColumnFilter.InRanges(0, set), row -> set.contains((Long) row.get(0)));
                }
            }
        }
    }

    @Test
    void comparesColumns() {
        for (long span : SPANS) {
            for (long shift : List.of(0L, -1L, span / 3)) {
                List<List<Object>> rows = rows(span - Math.abs(shift), shift);
                check(rows, new ColumnFilter.Compare(0, SqlKind.LESS_THAN, 1), row -> order(row) < 0);
                check(rows, new ColumnFilter.Compare(0, SqlKind.GREATER_THAN_OR_EQUAL, 1), row -> order(row) >= 0);
            }
        }
    }

    private static int order(List<Object> row) {
        return Long.compare((Long) row.get(0), (Long) row.get(1));
    }
}
