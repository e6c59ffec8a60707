package dev.tufa.adapters.files.text;

import dev.tufa.adapters.files.DataFile;
import dev.tufa.adapters.files.Field;
import dev.tufa.adapters.files.FileErrors;
import dev.tufa.adapters.files.FileOptions;
import dev.tufa.adapters.files.Survey;
import dev.tufa.adapters.files.text.TextLayout.Leniency;
import dev.tufa.adapters.files.text.TextRun.Extent;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * What one pass over a whole CSV file finds.
 *
 * @param layout has the delimiter, and takes the first row for a header
 * @param first the fields of the first row; none if the file is empty
 * @param rest what the other rows hold, column by column
 * @param extents the blocks, with those other rows counted
 */
record CsvSurvey(DataFile file, TextLayout layout, List<String> first, List<ColumnGuess> rest, List<Extent> extents) {
    /** @param totalsLine that of a block's last row, if it is labelled as totals; else 0 */
    private record Findings(List<ColumnGuess> columns, long totalsLine) {}

    static CsvSurvey of(DataFile file, Survey.Request request) {
        FirstRows top = Dialects.top(file, request.options());
        List<String> first = top.firstFields();
        if (request.options().header == FileOptions.Header.UNSTATED && top.startsWithTitle()) {
            throw FileErrors.malformed(
                    file.name(),
                    top.firstLine(),
                    "this looks like a title and not a header; give SKIP or HEADER in COPY or CREATE EXTERNAL TABLE");
        }
        TextLayout layout = new TextLayout(
                file.name(),
                top.options,
                Collections.nCopies(first.size(), new Field("", null)),
                request.zone(),
                top.firstLine() + 1,
                Leniency.INFERRED);
        List<ColumnGuess> rest = guesses(layout);
        List<Extent> extents = new ArrayList<>();
        long totalsLine = 0;
        for (var block : Pass.over(file, top.options, request.work(), text -> guess(layout, text))) {
            extents.add(block.extent());
            merge(rest, block.findings().columns());
            totalsLine = block.extent().rows() > 0 ? block.findings().totalsLine() : totalsLine;
        }
        if (totalsLine > 0
                && request.options().totals == FileOptions.Treatment.UNSTATED
                && rest.stream().anyMatch(column -> SqlTypeUtil.isNumeric(column.type(false)))) {
            throw FileErrors.malformed(
                    file.name(),
                    totalsLine,
                    "this looks like a row of totals, which sums would count twice; give TOTALS 'skip' or 'keep' in"
                            + " CREATE EXTERNAL TABLE");
        }
        return new CsvSurvey(file, layout, first, rest, extents);
    }

    private static Pass.Result<Findings> guess(TextLayout layout, Block block) {
        List<ColumnGuess> guesses = guesses(layout);
        byte[] nullText = layout.options().nullText().getBytes(StandardCharsets.UTF_8);
        BlockRows rows = new BlockRows(layout, block, List.of());
        Fields fields = rows.fields;
        int total = 0;
        long totalsLine = 0;
        for (int count = rows.next(); count > 0; total += count, count = rows.next()) {
            totalsLine = rows.isTotals(count - 1) ? rows.line(count - 1) : 0;
            for (int column = 0; column < guesses.size(); column++) {
                ColumnGuess guess = guesses.get(column);
                for (int row = 0; row < count && !guess.isSettled(); row++) {
                    int i = row * guesses.size() + column;
                    if (fields.kind[i] == Fields.QUOTED
                            || (fields.kind[i] == Fields.BARE && !fields.holds(i, nullText))) {
                        guess.see(fields.text, fields.from[i], fields.to[i], rows.line(row));
                    }
                }
            }
        }
        return new Pass.Result<>(Extent.of(block, total), new Findings(guesses, totalsLine));
    }

    static List<ColumnGuess> guesses(TextLayout layout) {
        return Stream.generate(() -> new ColumnGuess(layout.options().decimalSeparator))
                .limit(layout.fields().size())
                .toList();
    }

    static void merge(List<ColumnGuess> into, List<ColumnGuess> later) {
        for (int i = 0; i < into.size(); i++) {
            into.get(i).merge(later.get(i));
        }
    }

    long firstLine() {
        return layout.firstLine() - 1;
    }

    /** The blocks, for a file whose first row is data. */
    List<Extent> extentsWithFirstRow() {
        List<Extent> all = new ArrayList<>(extents);
        Extent top = all.get(0);
        all.set(0, new Extent(top.offset(), top.length(), top.firstLine(), top.rows() + 1));
        return all;
    }
}
