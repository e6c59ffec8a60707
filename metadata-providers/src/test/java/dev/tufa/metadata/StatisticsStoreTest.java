package dev.tufa.metadata;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.closeTo;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.greaterThan;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.not;
import static org.hamcrest.Matchers.sameInstance;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.tufa.spi.Cancellation;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import dev.tufa.spi.statistics.ColumnStatistics;
import dev.tufa.spi.statistics.RowSample;
import dev.tufa.spi.statistics.TableStatistics;
import java.util.Arrays;
import java.util.List;
import org.apache.calcite.util.ImmutableBitSet;
import org.junit.jupiter.api.Test;

class StatisticsStoreTest {
    private final StatisticsStore store = new StatisticsStore();

    @Test
    void fewValuesAreCountedExactly() {
        ColumnStatistics column = store.of(new FormulaTable(1000, List.of(row -> row % 10 == 0 ? null : row % 5)))
                .column(0);
        assertThat(column.nullShare(), is(0.1));
        assertThat(column.distinct(), is(5.0));
        assertThat(column.frequent().values(), contains(0L, 1L, 2L, 3L, 4L));
        assertThat(column.frequent().share(0), is(0.1));
        assertThat(column.frequent().share(1), is(0.2));
    }

    @Test
    void manyValuesAreSketchedInParallelAndAFrequentOneThatComesLateIsFound() {
        FormulaTable table =
                new FormulaTable(2_200_000, List.of(row -> row > 1_900_000 && row % 100 == 0 ? -7 : row / 2));
        ColumnStatistics column = store.of(table).column(0);
        assertThat(column.distinct(), closeTo(1_100_000, 25_000));
        assertThat(column.frequent().values(), contains(-7L));
        assertThat(column.frequent().share(0) * 2_200_000, closeTo(3000, 100));
        assertThat((double) (Long) column.histogram().get(column.histogram().size() / 2), closeTo(550_000, 10_000));
        assertThat(new StatisticsStore().of(table).column(0).distinct(), is(column.distinct()));
    }

    @Test
    void anEmptyTableAndAColumnOfNullsHaveNoValues() {
        assertThat(store.of(new FormulaTable(0, List.of(row -> row))).column(0).histogram(), is(empty()));
        assertThat(store.of(new FormulaTable(9, List.of(row -> null))).column(0).nullShare(), is(1.0));
    }

    @Test
    void aColumnIsReadOnlyWhenFirstAskedFor() {
        FormulaTable table = new FormulaTable(500, List.of(row -> row, row -> row));
        assertThat(store.of(table).rowCount(), is(500.0));
        assertThat(table.rowsRead.get(), is(0L));
        ColumnStatistics first = store.of(table).column(0);
        long read = table.rowsRead.get();
        assertThat(store.of(table).column(0), sameInstance(first));
        assertThat(table.rowsRead.get(), is(read));
    }

    @Test
    void statisticsAreRefreshedOnceATenthHasChangedOrByAnalyze() {
        FormulaTable table = new FormulaTable(1000, List.of(row -> row));
        long stamp = store.stamp(table);
        assertThat(store.of(table).column(0).distinct(), is(1000.0));
        assertThat(store.of(table.grownTo(1100)).column(0).distinct(), is(1000.0));
        assertThat(store.stamp(table.grownTo(1100)), is(stamp));
        assertThat(store.of(table.grownTo(1101)).column(0).distinct(), is(1101.0));
        assertThat(store.stamp(table.grownTo(1101)), not(stamp));
        store.analyze(table.grownTo(1102));
        assertThat(store.of(table.grownTo(1102)).column(0).distinct(), is(1102.0));
    }

    @Test
    void aSampleNeverMixesTheRowsOfTwoVersions() {
        FormulaTable table = new FormulaTable(20_000, List.of(row -> row, row -> -row));
        store.of(table).sample(ImmutableBitSet.of(0));
        RowSample sample = store.of(table.grownTo(21_000)).sample(ImmutableBitSet.of(0, 1));
        assertThat(Arrays.stream(sample.column(0).longs).max().orElseThrow(), greaterThan(20_000L));
        assertThat(Arrays.stream(sample.column(1).longs).map(value -> -value).toArray(), is(sample.column(0).longs));
    }

    @Test
    void groupsAreSeenWhetherTheirRowsAreScatteredOrSideBySide() {
        TableStatistics statistics = store.of(new FormulaTable(
                600_000, List.of(row -> row % 900, row -> row % 300, row -> row / 10, row -> row / 20)));
        assertThat(statistics.groups(ImmutableBitSet.of(0, 1)), closeTo(900, 90));
        assertThat(statistics.groups(ImmutableBitSet.of(2, 3)), closeTo(60_000, 20_000));
    }

    @Test
    void gatheringStopsWhenCancelled() {
        Cancellation cancellation = new Cancellation();
        cancellation.cancel();
        TableStatistics statistics = store.of(new FormulaTable(10, List.of(row -> row)), cancellation);
        assertThat(assertThrows(TufaException.class, () -> statistics.column(0)).state(), is(SqlState.QUERY_CANCELED));
    }
}
