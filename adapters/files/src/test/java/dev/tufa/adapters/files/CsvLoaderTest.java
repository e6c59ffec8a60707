package dev.tufa.adapters.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.startsWith;

import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CsvLoaderTest extends CsvTestBase {
    private static final String CLEAN = "id,name,price,sold\n1,\"Tea, green\",2.50,2024-02-01\n2,Crème,,\n";
    private static final List<String> CLEAN_ROWS = List.of("1|Tea, green|2.50|2024-02-01", "2|Crème|NULL|NULL");

    @Test
    void readsAFileHoweverItWasSaved() {
        for (String content : List.of(
                CLEAN,
                CLEAN.strip(),
                "\uFEFF" + CLEAN.replace("id,", "\"id\","),
                CLEAN.replace("\n", "\r\n"),
                CLEAN.replace("\n", "\r"),
                "\n" + CLEAN.replace("\n", "\n\n"),
                CLEAN.replace("\n", ",\n"),
                CLEAN.replace("id,name", "ID,Name "))) {
            assertThat(content, read(ITEMS, content, "header", "true"), is(CLEAN_ROWS));
        }
        assertThat(rows(load(ITEMS, file(("\uFEFF" + CLEAN).getBytes(UTF_16LE)), "header", "match")), is(CLEAN_ROWS));
    }

    @Test
    void tellsNullFromEmptyAsPostgresDoes() {
        assertThat(read(PEOPLE, ",\"\"\n"), contains("NULL|"));
        assertThat(read(PEOPLE, "NA,\"NA\"\n,x\n", "null", "NA"), contains("NULL|NA", "|x"));
        assertThat(read(PEOPLE, ",\"\"\n", "force_not_null", "first_name", "force_null", "*"), contains("|NULL"));
        assertThat(read(NOTES, "a\n\n\"\"\n\n"), contains("a", "NULL", "", "NULL"));
        assertThat(read(NOTES, ""), is(empty()));
    }

    @Test
    void keepsQuotesAndLineBreaksInsideFields() {
        assertThat(read(PEOPLE, "\"a \"\"b\"\"\r\nc\",5\" disk\nd,e\n"), contains("a \"b\"\r\nc|5\" disk", "d|e"));
        assertThat(read(PEOPLE, "'it''s';\"\n", "quote", "'", "delimiter", ";"), contains("it's|\""));
    }

    @Test
    void leavesUnlistedColumnsNull() {
        Path file = file("Tea,7\n");
        assertThat(
                rows(Imports.fromFiles(
                        file.toString(), options(), new Target(ITEMS, List.of(1, 0), true, ZoneOffset.UTC), WORK)),
                contains("7|Tea|NULL|NULL"));
    }

    @Test
    void keepsOrderAndLineNumbersAcrossBlocks() {
        String many = IntStream.range(0, 70_000)
                .mapToObj(i -> i + ",\"two\r\nlines \"\"" + i + "\"\"\",,\r\n")
                .collect(Collectors.joining());
        List<String> expected = IntStream.range(0, 70_000)
                .mapToObj(i -> i + "|two\r\nlines \"" + i + "\"|NULL|NULL")
                .toList();
        assertThat(read(ITEMS, many).equals(expected), is(true));
        assertThat(refusal(ITEMS, many + "x,,,\n"), startsWith("file \"f.csv\", line 140001, column \"id\": invalid"));
        assertThat(refusal(ITEMS, many + "\n,a,,\n"), startsWith("file \"f.csv\", line 140002: null value in column"));
        assertThat(refusal(ITEMS, many + "5,,,\n"), startsWith("file \"f.csv\", line 140001: duplicate key value"));
    }

    @Test
    void readsNumbersAsACastWould() {
        assertThat(
                read(ITEMS, "-2147483648,,-1.5,\n+2,,1.005,\n 3 ,,.5,\n004,,9999999.99,\n5,,1e2,\n6,,7.,\n"),
                contains(
                        "-2147483648|NULL|-1.50|NULL",
                        "2|NULL|1.01|NULL",
                        "3|NULL|0.50|NULL",
                        "4|NULL|9999999.99|NULL",
                        "5|NULL|100.00|NULL",
                        "6|NULL|7.00|NULL"));
        for (String row : List.of("2147483648,,,", "18446744073709551617,,,", "1.0,,,", "-,,,", "\"\",,,")) {
            assertThat(refusal(ITEMS, row), containsString("column \"id\""));
        }
        for (String row : List.of("1,,10000000,", "1,,1.2.3,", "1,,.,", "1,,1-,")) {
            assertThat(refusal(ITEMS, row), containsString("column \"price\""));
        }
    }

    @Test
    void readsFieldsThatRepeat() {
        List<String> expected = IntStream.range(0, 20_000)
                .mapToObj(i -> i + "|n" + i % 150 + "|NULL|" + LocalDate.ofEpochDay(i % 1000))
                .toList();
        String content = String.join("\n", expected).replace("NULL", "");
        assertThat(read(ITEMS, content, "delimiter", "|").equals(expected), is(true));
    }

    @Test
    void refusesDatesThatDoNotExist() {
        for (String date :
                List.of("2023-02-29", "2024-13-01", "2024-04-31", "0000-01-01", "20x4-01-01", "2024-01-00")) {
            assertThat(refusal(ITEMS, "1,,," + date), containsString("column \"sold\""));
        }
    }

    @Test
    void namesBrokenRows() {
        assertThat(refusal(ITEMS, "1,a,1,\n2,b\n"), containsString("line 2: missing data for column \"price\""));
        assertThat(refusal(ITEMS, "1,a,1,\n2,b,c,1,\n"), containsString("line 2: extra data after last expected"));
        assertThat(refusal(PEOPLE, "a,b\nc,\"d\ne,f\n"), containsString("line 2: a quoted field starts here"));
        assertThat(refusal(PEOPLE, "a,b\nc,\"d\"e\n"), containsString("line 2: text follows a closing quote"));
        assertThat(
                failure(() -> load(ITEMS, folder.resolve("none.csv"))),
                is("could not read file \"none.csv\": no such file or folder"));
    }

    @Test
    void asksForTheEncodingOfTextThatIsNotUtf8() {
        Path file = file(CLEAN.getBytes(ISO_8859_1));
        assertThat(failure(() -> load(ITEMS, file, "header", "true")), containsString("line 3: found bytes that"));
        assertThat(rows(load(ITEMS, file, "header", "true", "encoding", "WIN1252")), is(CLEAN_ROWS));
    }

    @Test
    void neverTakesAHeaderOrATitleForData() {
        assertThat(refusal(PEOPLE, "First Name,CITY\nAda,Oslo\n"), containsString("add HEADER true"));
        assertThat(read(PEOPLE, "first_name,city\n", "header", "false"), contains("first_name|city"));
        String titled = "Staff,\n\nfirst_name,city\nAda,Oslo\n";
        assertThat(refusal(PEOPLE, titled, "header", "true"), containsString("give SKIP 2 and HEADER true"));
        assertThat(read(PEOPLE, titled, "header", "true", "skip", "2"), contains("Ada|Oslo"));
    }

    @Test
    void refusesAHeaderThatPutsColumnsElsewhere() {
        assertThat(
                refusal(PEOPLE, "city,first_name\nOslo,Ada\n", "header", "true"),
                containsString("the header has \"city\" where column \"first_name\" is expected"));
        assertThat(read(PEOPLE, "who,where\nAda,Oslo\n", "header", "true"), contains("Ada|Oslo"));
        assertThat(refusal(PEOPLE, "who,where\n", "header", "match"), containsString("the header has \"who\""));
    }

    @Test
    void asksRatherThanGuessesAtLocalSpellings() {
        String local = "1;Tea;2,50;01.02.2024\n";
        assertThat(refusal(ITEMS, local), containsString("add DELIMITER ';'"));
        assertThat(refusal(ITEMS, "Prices\n\n" + local), containsString("add DELIMITER ';'"));
        assertThat(refusal(ITEMS, local, "delimiter", ";"), containsString("add DECIMAL_SEPARATOR ','"));
        assertThat(refusal(ITEMS, local, "delimiter", ";", "decimal_separator", ","), containsString("DATESTYLE"));
        assertThat(
                read(ITEMS, local, "delimiter", ";", "decimal_separator", ",", "datestyle", "dmy"),
                contains("1|Tea|2.50|2024-02-01"));
        assertThat(read(ITEMS, "1,,,1/2/2024\n", "datestyle", "MDY"), contains("1|NULL|NULL|2024-01-02"));
        assertThat(refusal(ITEMS, "1,,,1/2/24\n", "datestyle", "mdy"), containsString("a year of four digits"));
        assertThat(refusal(ITEMS, "1,,1.234,\n", "decimal_separator", ","), containsString("has a point"));
    }

    @Test
    void refusesOptionsThatMakeNoSense() {
        assertThat(refusal(PEOPLE, "", "delimeter", ";"), startsWith("option \"delimeter\" not recognized"));
        assertThat(refusal(PEOPLE, "", "delimiter", "||"), containsString("must be a single character"));
        assertThat(refusal(PEOPLE, "", "delimiter", "\""), containsString("must differ from the quote"));
        assertThat(refusal(PEOPLE, "", "header", "perhaps"), containsString("must be true or false"));
        assertThat(refusal(PEOPLE, "a,b\n", "force_null", "town"), containsString("names \"town\""));
    }
}
