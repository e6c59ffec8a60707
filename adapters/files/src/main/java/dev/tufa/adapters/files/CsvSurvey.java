package dev.tufa.adapters.files;

import dev.tufa.adapters.files.TextBlocks.Block;
import dev.tufa.execution.storage.OrderedWork;
import dev.tufa.spi.TufaException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * What one pass over a whole CSV file finds.
 *
 * @param first the fields of the first row, which may be a header; none if the file is empty
 * @param rest what the other rows hold, column by column
 */
record CsvSurvey(Path file, char delimiter, long firstLine, List<String> first, List<ColumnGuess> rest) {
    static CsvSurvey of(Path file, FileFormat.Request request) throws IOException {
        FirstRows top = topWithBestDelimiter(file);
        List<String> first = top.firstFields();
        if (top.startsWithTitle()) {
            throw FileErrors.malformed(
                    file,
                    top.firstLine(),
                    "this looks like a title and not a header; load the file with COPY and SKIP");
        }
        List<ColumnGuess> rest = guesses(first.size());
        try (TextBlocks blocks = new TextBlocks(file, top.options)) {
            List<List<ColumnGuess>> parts = OrderedWork.map(blocks, request.threads(), () -> block -> {
                request.cancellation().check();
                return new Guesser(top).guess(block);
            });
            parts.forEach(part -> merge(rest, part));
        }
        return new CsvSurvey(file, top.delimiter(), top.firstLine(), first, rest);
    }

    static List<ColumnGuess> guesses(int columns) {
        return Stream.generate(ColumnGuess::new).limit(columns).toList();
    }

    static void merge(List<ColumnGuess> into, List<ColumnGuess> later) {
        for (int i = 0; i < into.size(); i++) {
            into.get(i).merge(later.get(i));
        }
    }

    /** The delimiter that cuts the first rows most evenly, and then into most fields; on a tie, the usual one. */
    private static FirstRows topWithBestDelimiter(Path file) throws IOException {
        CsvOptions usual = CsvOptions.parse(Map.of());
        List<FirstRows> tries = new ArrayList<>();
        TufaException failure = null;
        for (char delimiter : Stream.concat(
                        Stream.of(usual.delimiter(file.toString())), FirstRows.USUAL_DELIMITERS.stream())
                .distinct()
                .toList()) {
            CsvOptions options = CsvOptions.parse(Map.of("delimiter", String.valueOf(delimiter)));
            try (TextBlocks blocks = new TextBlocks(file, options)) {
                Block top = blocks.hasNext() ? blocks.next() : new Block(new char[0], 0, 0, 1);
                tries.add(new FirstRows(file, options, List.of(), Objects.requireNonNull(top)));
            } catch (TufaException e) {
                failure = failure == null ? e : failure;
            }
        }
        FirstRows best = tries.stream()
                .max(Comparator.comparingInt(FirstRows::evenRows)
                        .thenComparingInt(rows -> rows.firstFields().size()))
                .orElse(null);
        if (failure != null && (best == null || best.firstFields().size() < 2)) {
            throw failure;
        }
        return Objects.requireNonNull(best);
    }

    private static final class Guesser extends CsvRecords {
        private final List<ColumnGuess> guesses;
        private final long firstLine;

        Guesser(FirstRows top) {
            super(top.file, top.options);
            guesses = guesses(top.firstFields().size());
            firstLine = top.firstLine();
        }

        List<ColumnGuess> guess(Block block) {
            parse(block);
            return guesses;
        }

        @Override
        void field(int index, char[] text, int offset, int length, boolean quoted) {
            if (index < guesses.size() && line() != firstLine) {
                guesses.get(index).see(text, offset, length, line());
            }
        }

        @Override
        boolean endRecord(int fields) {
            if (fields != 0 && fields != guesses.size()) {
                throw FileErrors.malformed(
                        file,
                        line(),
                        "found %s fields, but line %s has %s; mend the row, or load the file with COPY and DELIMITER or SKIP"
                                .formatted(fields, firstLine, guesses.size()));
            }
            return true;
        }
    }
}
