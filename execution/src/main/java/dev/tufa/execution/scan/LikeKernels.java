package dev.tufa.execution.scan;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tufa.execution.segment.Trigrams;
import dev.tufa.execution.segment.Utf8Column;
import dev.tufa.functions.text.LikePattern;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * LIKE on plain text. It searches many rows' text as one for a piece that every match holds, and tries the pattern only
 * where that is found. The bytes are searched as a Latin-1 string, because the JDK does that with vector instructions.
 */
final class LikeKernels {
    /** The search runs over the rows in between too, so it pays only if at least one row in this many is wanted. */
    private static final int MAX_SPREAD = 6;

    /** The text searched at once, which stays in the first-level cache. */
    private static final int WINDOW_BYTES = 16 << 10;

    /** Fewer trigrams let too many rows through. */
    private static final int MIN_TRIGRAMS = 3;

    private final LikePattern pattern;
    private final boolean negated;

    /** The UTF-8 bytes of the inner pieces; none where a fixed start rejects a row sooner. */
    private final List<String> pieces;

    /** The {@link Trigrams} that every match has. */
    private final long required;

    private @Nullable String rarestPiece;

    LikeKernels(LikePattern pattern, boolean negated) {
        this.pattern = pattern;
        this.negated = negated;
        List<String> all = pattern.pieces();
        pieces = all == null || !all.get(0).isEmpty()
                ? List.of()
                : all.stream()
                        .limit(all.size() - 1)
                        .filter(piece -> !piece.isEmpty())
                        .map(piece -> new String(piece.getBytes(UTF_8), ISO_8859_1))
                        .toList();
        required = pieces.stream()
                .mapToLong(piece -> Trigrams.of(piece.getBytes(ISO_8859_1), 0, piece.length()))
                .reduce(0, (some, more) -> some | more);
    }

    Kernel bind(Utf8Column column) {
        long[] trigrams = Long.bitCount(required) < MIN_TRIGRAMS ? null : column.trigramsForSearch();
        if (trigrams != null) {
            return (rows, from, to, out, at) -> screen(column, trigrams, rows, from, to, out, at);
        }
        Kernel rowByRow = Kernel.testing(row -> matches(column, row) != negated);
        return (rows, from, to, out, at) ->
                pieces.isEmpty() || from == to || rows[to - 1] - rows[from] > MAX_SPREAD * (to - from)
                        ? rowByRow.select(rows, from, to, out, at)
                        : searchWindows(column, rows, from, to, out, at);
    }

    private boolean matches(Utf8Column column, int row) {
        return pattern.matches(column.data(), column.start(row), column.start(row + 1));
    }

    private int screen(Utf8Column column, long[] trigrams, int[] rows, int from, int to, int[] out, int end) {
        int next = from;
        while (next < to) {
            int candidate = nextCandidate(trigrams, rows, next, to);
            end = settle(column, rows, next, candidate, to, out, end);
            next = candidate + 1;
        }
        return end;
    }

    private int nextCandidate(long[] trigrams, int[] rows, int from, int to) {
        int i = from;
        while (i < to && (trigrams[rows[i]] & required) != required) {
            i++;
        }
        return i;
    }

    /** Writes what passes of some rows that cannot match, and of the candidate after them unless that is {@code to}. */
    private int settle(Utf8Column column, int[] rows, int from, int candidate, int to, int[] out, int end) {
        if (negated) {
            end = Kernel.ALL.select(rows, from, candidate, out, end);
        }
        if (candidate < to && matches(column, rows[candidate]) != negated) {
            out[end++] = rows[candidate];
        }
        return end;
    }

    private int searchWindows(Utf8Column column, int[] rows, int from, int to, int[] out, int end) {
        int bytes = column.start(rows[to - 1] + 1) - column.start(rows[from]);
        int step = (int) Math.min(to - from, 1 + (long) (to - from) * WINDOW_BYTES / (bytes + 1L));
        for (int i = from; i < to; i += step) {
            end = search(column, rows, i, Math.min(to, i + step), out, end);
        }
        return end;
    }

    private int search(Utf8Column column, int[] rows, int from, int to, int[] out, int end) {
        int origin = column.start(rows[from]);
        String window = new String(column.data(), origin, column.start(rows[to - 1] + 1) - origin, ISO_8859_1);
        if (rarestPiece == null) {
            rarestPiece = Collections.min(pieces, Comparator.comparingInt(piece -> occurrences(piece, window)));
        }
        int next = from;
        while (next < to) {
            int found = window.indexOf(rarestPiece, column.start(rows[next]) - origin);
            int candidate = found < 0 ? to : next;
            while (candidate < to && column.start(rows[candidate] + 1) <= origin + found) {
                candidate++;
            }
            end = settle(column, rows, next, candidate, to, out, end);
            next = candidate + 1;
        }
        return end;
    }

    private static int occurrences(String piece, String text) {
        int count = 0;
        for (int at = text.indexOf(piece); at >= 0; at = text.indexOf(piece, at + 1)) {
            count++;
        }
        return count;
    }
}
