package dev.tufa.adapters.files;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.tufa.adapters.files.CsvOptions.Header;
import dev.tufa.adapters.files.TextBlocks.Block;
import dev.tufa.spi.TufaException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * The top of a file, compared with the columns that it is to fill. It refuses a file whose header, title or delimiter
 * would otherwise be taken for data, and names the option that settles the matter.
 */
final class FirstRows extends CsvRecords {
    private static final int MAX_ROWS = 20;
    static final List<Character> USUAL_DELIMITERS = List.of(',', ';', '\t', '|');
    private static final Pattern NOT_PART_OF_A_NAME = Pattern.compile("[\\s_-]");

    private record Row(long line, List<String> fields) {}

    private final List<String> columns;
    private final List<Row> rows = new ArrayList<>();
    private List<String> fields = new ArrayList<>();

    FirstRows(Path file, CsvOptions options, List<String> columns, Block top) {
        super(file, options);
        this.columns = columns;
        try {
            parse(top);
        } catch (TufaException e) {
            // A fault further down is met again, and in its turn, when the rows are loaded.
            if (rows.isEmpty()) {
                throw FileErrors.malformed(
                        file, line(), "text follows a closing quote; is DELIMITER '" + delimiter() + "' right?");
            }
        }
    }

    @Override
    void field(int index, char[] text, int offset, int length, boolean quoted) {
        fields.add(new String(text, offset, length));
    }

    @Override
    boolean endRecord(int count) {
        if (count > 0 || columns.size() == 1) {
            rows.add(new Row(line(), count > 0 ? fields : List.of("")));
        }
        fields = new ArrayList<>();
        return rows.size() < MAX_ROWS;
    }

    char delimiter() {
        return options.delimiter(file.toString());
    }

    /** The fields of the first row, or none if there is no row. */
    List<String> firstFields() {
        return rows.isEmpty() ? List.of() : rows.get(0).fields();
    }

    long firstLine() {
        return rows.isEmpty() ? 0 : rows.get(0).line();
    }

    /** The greatest number of rows that are cut into the same number of fields, and into several. */
    int evenRows() {
        Multiset<Integer> widths = HashMultiset.create();
        rows.stream().map(row -> row.fields().size()).filter(width -> width > 1).forEach(widths::add);
        int most = widths.entrySet().stream()
                .mapToInt(Multiset.Entry::getCount)
                .max()
                .orElse(0);
        return most * 2 > rows.size() || firstFields().size() > 1 ? most : 0;
    }

    /** Whether the first row is words among mostly blank fields, as a spreadsheet saves a title or a heading of headings. */
    boolean startsWithTitle() {
        List<String> first = firstFields();
        long blanks = first.stream().skip(1).filter(String::isBlank).count();
        return blanks * 2 >= Math.max(first.size(), 1) && first.stream().noneMatch(field -> field.matches("[-\\d.]+"));
    }

    private boolean hasHeader() {
        return !rows.isEmpty() && (options.header == Header.PRESENT || options.header == Header.MATCH);
    }

    /** The line of the header, or 0 if there is none. */
    long headerLine() {
        return hasHeader() ? firstLine() : 0;
    }

    /** Whether rows end with a delimiter, as some programs write them. */
    boolean endWithDelimiter() {
        List<Row> data = rows.subList(hasHeader() ? 1 : 0, rows.size());
        return !data.isEmpty()
                && data.stream()
                        .allMatch(row -> row.fields().size() == columns.size() + 1
                                && row.fields().get(columns.size()).isEmpty());
    }

    void check() {
        if (rows.isEmpty()) {
            return;
        }
        checkForHeaderAmongData();
        // Under a title, only a later row shows the delimiter.
        boolean noneFits = rows.stream().allMatch(row -> row.fields().size() < columns.size());
        (noneFits ? rows : rows.subList(0, 1)).forEach(this::checkDelimiter);
        if (hasHeader()) {
            checkHeader(rows.get(0));
        }
    }

    private void checkForHeaderAmongData() {
        if (options.header == Header.ABSENT || (hasHeader() && namesColumns(rows.get(0)))) {
            return;
        }
        for (Row row : rows.subList(hasHeader() ? 1 : 0, columns.size() == 1 ? 1 : rows.size())) {
            if (namesColumns(row)) {
                String remedy = row == rows.get(0)
                        ? "add HEADER true, or HEADER false to load it as a row"
                        : "to start there, give SKIP " + (row.line() - 1) + " and HEADER true";
                throw FileErrors.malformed(file, row.line(), "this line names the columns; " + remedy);
            }
        }
    }

    private boolean namesColumns(Row row) {
        return simplified(row.fields()).containsAll(simplified(columns));
    }

    private static List<String> simplified(List<String> names) {
        return names.stream()
                .map(name -> NOT_PART_OF_A_NAME.matcher(name).replaceAll("").toLowerCase(Locale.ROOT))
                .toList();
    }

    private void checkDelimiter(Row first) {
        if (first.fields().size() >= columns.size()) {
            return;
        }
        String text = String.join("", first.fields());
        for (char other : USUAL_DELIMITERS) {
            if (other != delimiter() && text.chars().filter(c -> c == other).count() >= columns.size() - 1) {
                String written = other == '\t' ? "E'\\t'" : "'" + other + "'";
                throw FileErrors.malformed(
                        file, first.line(), "the fields have another delimiter; add DELIMITER " + written);
            }
        }
    }

    private void checkHeader(Row header) {
        List<String> found = simplified(header.fields());
        List<String> wanted = simplified(columns);
        for (int i = 0; i < wanted.size(); i++) {
            String name = i < found.size() ? found.get(i) : "";
            if (!name.equals(wanted.get(i)) && (options.header == Header.MATCH || wanted.contains(name))) {
                throw FileErrors.malformed(
                        file,
                        header.line(),
                        ("the header has \"%s\" where column \"%s\" is expected; list the columns after the table's"
                                        + " name in the file's order, or ignore the header with SKIP 1")
                                .formatted(i < found.size() ? header.fields().get(i) : "", columns.get(i)));
            }
        }
    }
}
