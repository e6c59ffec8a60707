package dev.tufa.adapters.files;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.endsWith;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.startsWith;

import dev.tufa.execution.memory.MemoryAccountant;
import dev.tufa.spi.table.TableSnapshot;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The empty rows and totals that a spreadsheet saves beside its data. */
class SpreadsheetRowsTest extends CsvTestBase {
    private static final String WITH_TOTALS = "id,amount\n1,2.5\n2,4.0\n,\nTotal,6.5\n,\n";

    private final List<String> warnings = new ArrayList<>();

    private TableSnapshot query(String content, String... options) {
        FileSource source = new FileSource(file(content).toString(), List.of(), List.of(), options(options), "UTC");
        return new FileTables(MemoryAccountant.withCeiling(1 << 30), table -> {}).open(source, WORK);
    }

    private List<String> copyPeople(String content, String... options) {
        Target target = new Target(PEOPLE, List.of(0, 1), false, ZoneOffset.UTC, warnings::add);
        return rows(Imports.fromFiles(file(content).toString(), options(options), target, WORK));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,name,n\n1,a,\n,,\n,,3\n,,\n,,\n",
                ",,\r\n,,\r\nid,name,n\r\n,,\r\n1,a,\r\n,,3\r\n,,",
                "id;name;n\n1;a;\n;\n;;3\n;;;;\n",
                "id\tname\tn\n1\ta\t\n\t\t\n\t\t3\n",
                "id, name, n\n1, a, \n, , \n, , 3\n"
            })
    void queriesSkipEmptyRows(String content) {
        TableSnapshot table = query(content);
        assertThat(columns(table), is("id bigint, name text, n bigint"));
        assertThat(rows(table), contains("1|a|NULL", "NULL|NULL|3"));
    }

    @Test
    void queriesKeepEmptyRowsWhenTold() {
        assertThat(rows(query("a,b\n1,2\n,\n", "empty_rows", "keep")), contains("1|2", "NULL|NULL"));
    }

    @Test
    void emptyTextsAreValues() {
        assertThat(rows(query("a,b\nx,y\n\"\",\"\"\n")), contains("x|y", "|"));
    }

    @Test
    void copySkipsEmptyRowsThatTheTableCannotHold() {
        assertThat(read(ITEMS, ",,,\nid,name,price,sold\n1,a,,\n,,,\n", "header", "true"), contains("1|a|NULL|NULL"));
    }

    @Test
    void copyWarnsOfEmptyRowsThatMayBeNulls() {
        assertThat(copyPeople("Ada,Oslo\n,\n,\n"), contains("Ada|Oslo", "NULL|NULL", "NULL|NULL"));
        assertThat(
                warnings,
                contains(endsWith("f.csv\", line 2: a line of delimiters alone was loaded as a row; give EMPTY_ROWS"
                        + " 'skip' to leave such lines out, or 'keep'")));
    }

    @Test
    void anOptionSettlesEmptyRowsInCopy() {
        assertThat(copyPeople("Ada,Oslo\n,\n", "empty_rows", "skip"), contains("Ada|Oslo"));
        assertThat(copyPeople("Ada,Oslo\n,\n", "empty_rows", "keep"), contains("Ada|Oslo", "NULL|NULL"));
        assertThat(copyPeople("Ada,\n,Oslo\n"), contains("Ada|NULL", "NULL|Oslo"));
        assertThat(warnings, empty());
        assertThat(refusal(PEOPLE, "", "empty_rows", "yes"), is("option EMPTY_ROWS must be 'keep' or 'skip'"));
    }

    @Test
    void aLastRowOfTotalsNeedsAnOption() {
        assertThat(
                failure(() -> query(WITH_TOTALS)),
                startsWith("file \"f.csv\", line 5: this looks like a row of totals"));
        assertThat(columns(query(WITH_TOTALS, "totals", "skip")), startsWith("id bigint"));
        assertThat(rows(query(WITH_TOTALS, "totals", "skip")), contains("1|2.5", "2|4.0"));
        assertThat(rows(query(WITH_TOTALS, "totals", "keep")), contains("1|2.5", "2|4.0", "Total|6.5"));
    }

    @Test
    void theWordTotalElsewhereIsData() {
        assertThat(rows(query("firm,n\nTotal,1\nShell,2\n")), contains("Total|1", "Shell|2"));
        assertThat(rows(query("firm,city\nShell,London\nTotal,Paris\n")), contains("Shell|London", "Total|Paris"));
    }
}
