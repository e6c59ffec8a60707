package dev.tufa.cli;

import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;

/** Prints rows in aligned columns. The first rows set the widths; a wider value after them is printed whole. */
public final class TextTable {
    private static final int MEASURED_ROWS = 10_000;

    private final Writer out;
    private final List<String> header;
    private final IntPredicate alignRight;
    private final int[] widths;
    private final List<List<String>> held = new ArrayList<>();
    private boolean started;

    public TextTable(Writer out, List<String> header, IntPredicate alignRight) {
        this.out = out;
        this.header = header;
        this.alignRight = alignRight;
        widths = header.stream().mapToInt(TextTable::width).toArray();
    }

    public void add(List<String> row) throws IOException {
        if (started) {
            print(row);
            return;
        }
        for (int i = 0; i < widths.length; i++) {
            widths[i] = Math.max(
                    widths[i],
                    row.get(i).lines().mapToInt(TextTable::width).max().orElse(0));
        }
        held.add(row);
        if (held.size() == MEASURED_ROWS) {
            finish();
        }
    }

    /** Prints whatever is still held back. */
    public void finish() throws IOException {
        if (!started) {
            started = true;
            print(header);
            out.write(Arrays.stream(widths).mapToObj("-"::repeat).collect(Collectors.joining("-+-", "", "\n")));
            for (List<String> row : held) {
                print(row);
            }
            held.clear();
        }
        out.flush();
    }

    private void print(List<String> row) throws IOException {
        List<List<String>> cells =
                row.stream().map(cell -> cell.lines().toList()).toList();
        int height = Math.max(1, cells.stream().mapToInt(List::size).max().orElse(0));
        for (int line = 0; line < height; line++) {
            StringJoiner text = new StringJoiner(" | ", "", "\n");
            for (int i = 0; i < widths.length; i++) {
                String cell = line < cells.get(i).size() ? cells.get(i).get(line) : "";
                String padding = " ".repeat(Math.max(0, widths[i] - width(cell)));
                text.add(alignRight.test(i) ? padding + cell : i == widths.length - 1 ? cell : cell + padding);
            }
            out.write(text.toString());
        }
    }

    /** The columns that text takes on a terminal: none for a combining mark, two for East Asian scripts and emoji. */
    private static int width(String text) {
        return text.codePoints()
                .map(c -> c < 0x300 ? 1 : Character.getType(c) == Character.NON_SPACING_MARK ? 0 : isWide(c) ? 2 : 1)
                .sum();
    }

    private static boolean isWide(int c) {
        return (c >= 0x2E80 && c <= 0xA4CF)
                || (c >= 0xAC00 && c <= 0xD7A3)
                || (c >= 0xFF01 && c <= 0xFF60)
                || (c >= 0x1F300 && c <= 0x3FFFD);
    }
}
