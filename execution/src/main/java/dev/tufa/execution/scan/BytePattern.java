package dev.tufa.execution.scan;

import dev.tufa.execution.segment.Segment;
import dev.tufa.execution.segment.Utf8Column;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** A LIKE pattern of fixed pieces, matched on UTF-8, where no character's bytes occur inside another's. */
final class BytePattern {
    private final Needle prefix;
    private final Needle[] inner;
    private final Needle suffix;

    BytePattern(List<String> pieces) {
        prefix = new Needle(pieces.get(0));
        inner = pieces.subList(1, pieces.size() - 1).stream()
                .filter(piece -> !piece.isEmpty())
                .map(Needle::new)
                .toArray(Needle[]::new);
        suffix = new Needle(pieces.get(pieces.size() - 1));
    }

    boolean matches(byte[] text) {
        return matches(text, 0, text.length);
    }

    private boolean matches(byte[] data, int from, int to) {
        int position = from + prefix.length();
        int end = to - suffix.length();
        if (position > end || !prefix.isAt(data, from) || !suffix.isAt(data, end)) {
            return false;
        }
        for (Needle piece : inner) {
            int found = piece.find(data, position, end);
            if (found < 0) {
                return false;
            }
            position = found + piece.length();
        }
        return true;
    }

    private boolean matches(Utf8Column column, int row) {
        return matches(column.data(), column.start(row), column.start(row + 1));
    }

    Kernel kernel(Utf8Column column, boolean negated) {
        Kernel rowByRow = Kernel.testing(row -> matches(column, row) != negated);
        if (inner.length == 0 || prefix.length() + suffix.length() > 0) {
            return rowByRow;
        }
        Needle longest = Arrays.stream(inner)
                .max(Comparator.comparingInt(Needle::length))
                .orElseThrow();
        return (rows, from, to, out, at) -> rows == Segment.ALL_ROWS
                ? searchAcrossRows(column, longest, negated, from, to, out, at)
                : rowByRow.select(rows, from, to, out, at);
    }

    /** Searches the rows' text as one for a piece that each match holds, and looks only at the rows where it starts. */
    private int searchAcrossRows(
            Utf8Column column, Needle piece, boolean negated, int from, int to, int[] out, int end) {
        int textEnd = column.start(to);
        int row = from;
        while (row < to) {
            int found = piece.find(column.data(), column.start(row), textEnd);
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
