package dev.tufa.metadata;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.allOf;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.not;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.tufa.metadata.StatisticsJson.Detail;
import dev.tufa.spi.TufaException;
import dev.tufa.spi.statistics.StoredStatistics;
import dev.tufa.spi.statistics.TableStatistics;
import java.util.List;
import java.util.Map;
import org.apache.calcite.util.ImmutableBitSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatisticsJsonTest {
    private final FormulaTable table =
            new FormulaTable(4000, List.of(row -> 777_000 + row, row -> row % 4 == 0 ? null : 555_000 + row % 2));
    private final TableStatistics gathered = new StatisticsStore().of(table);

    private String write(TableStatistics statistics, Detail detail) {
        return StatisticsJson.write(Map.of("t", new StatisticsJson.Table(table.rowType(), statistics)), detail);
    }

    private StoredStatistics read(String json) {
        return StatisticsJson.parse(json).statistics("t", table.rowType());
    }

    @Test
    void whatIsWrittenIsRead() {
        String json = write(gathered, Detail.SAMPLES);
        assertThat(write(read(json), Detail.SAMPLES), is(json));
        assertThat(read(json).column(0).histogram(), is(gathered.column(0).histogram()));
        assertThat(read(json).sample(ImmutableBitSet.of(0, 1)).size(), is(4000));
    }

    @Test
    void usersDataIsWrittenOnlyWhenAskedFor() {
        assertThat(write(gathered, Detail.COUNTS), allOf(not(containsString("777")), not(containsString("555"))));
        assertThat(write(gathered, Detail.VALUES), allOf(containsString("555001"), not(containsString("sample"))));
        assertThat(read(write(gathered, Detail.COUNTS)).column(1).distinct(), is(2.0));
    }

    @Test
    void scalingAddsValuesOnlyToColumnsThatGrow() {
        StoredStatistics stored = read(write(gathered, Detail.VALUES));
        StoredStatistics scaled = stored.scaled(100, column -> 1);
        assertThat(scaled.rowCount(), is(400_000.0));
        assertThat(scaled.column(0).distinct(), is(400_000.0));
        assertThat(scaled.column(1).distinct(), is(2.0));
        assertThat(stored.scaled(100, column -> 10).column(1).distinct(), is(20.0));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "version" : 1     | "version" : 2     | has version "2"
            "format"          | "formal"          | needs "format"
            "rows" : 4000     | "rows" : -1       | table t needs "rows"
            "rows" : 4000     | "rows" : ,        | is not JSON: line 6
            "c1"              | "c9"              | column t.c9 does not exist
            "null_share" : 0.25 | "null_share" : 2 | column t.c1 needs "null_share"
            "integer"         | "date"            | is of type integer, not date
            555001            | "x"               | cannot hold the value "x"
            555001            | 3                 | in ascending order
            0.25, 0.5         | 0.75, 0.5         | together at most 1
            """)
    void aFaultIsNamed(String good, String bad, String message) {
        String json = write(gathered, Detail.VALUES).replace(good, bad);
        assertThat(assertThrows(TufaException.class, () -> read(json)).getMessage(), containsString(message));
    }
}
