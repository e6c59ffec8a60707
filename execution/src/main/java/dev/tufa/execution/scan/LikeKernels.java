package dev.tufa.execution.scan;

import dev.tufa.execution.segment.Segment;
import dev.tufa.execution.segment.Utf8Column;
import dev.tufa.functions.text.LikePattern;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** LIKE on plain text. A fast search for a piece that every match holds spares most rows the pattern itself. */
final class LikeKernels {
    private final LikePattern pattern;
    private final boolean negated;

    /** Null where there is no piece, or where a fixed start rejects a row sooner. */
    private final @Nullable Needle piece;

    LikeKernels(LikePattern pattern, boolean negated) {
        this.pattern = pattern;
        this.negated = negated;
        List<String> pieces = pattern.pieces();
        piece = pieces == null || !pieces.get(0).isEmpty()
                ? null
                : pieces.stream()
                        .limit(pieces.size() - 1)
                        .filter(text -> !text.isEmpty())
                        .max(Comparator.comparingInt(String::length))
                        .map(Needle::new)
                        .orElse(null);
    }

    Kernel bind(Utf8Column column) {
        Needle needle = piece;
        if (needle == null) {
            return Kernel.testing(row -> matches(column, row) != negated);
        }
        Kernel rowByRow = Kernel.testing(row -> negated
                != (needle.find(column.data(), column.start(row), column.start(row + 1)) >= 0 && matches(column, row)));
        return (rows, from, to, out, at) -> rows == Segment.ALL_ROWS
                ? searchAcrossRows(column, needle, from, to, out, at)
                : rowByRow.select(rows, from, to, out, at);
    }

    private boolean matches(Utf8Column column, int row) {
        return pattern.matches(column.data(), column.start(row), column.start(row + 1));
    }

    /** Searches the rows' text as one, and looks only at the rows in which the piece starts. */
    private int searchAcrossRows(Utf8Column column, Needle needle, int from, int to, int[] out, int end) {
        int textEnd = column.start(to);
        int row = from;
        while (row < to) {
            int found = needle.find(column.data(), column.start(row), textEnd);
            int candidate = found < 0 ? to : row;
            while (candidate < to && column.start(candidate + 1) <= found) {
                candidate++;
            }
            if (negated) {
                end = Kernel.ALL.select(Segment.ALL_ROWS, row, candidate, out, end);
            }
            if (candidate < to && matches(column, candidate) != negated) {
                out[end++] = candidate;
            }
            row = candidate + 1;
        }
        return end;
    }
}
