package dev.tufa.adapters.files.text;

import dev.tufa.adapters.files.Field;
import dev.tufa.adapters.files.FileErrors;
import dev.tufa.adapters.files.FileOptions.Treatment;
import dev.tufa.adapters.files.Format;
import dev.tufa.adapters.files.text.TextLayout.Leniency;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import dev.tufa.spi.data.Batch;
import dev.tufa.spi.data.Vector;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a block's rows: it splits a batch of records, and then converts their fields a column at a time. */
final class BlockRows {
    /** Few enough for the fields and their text to stay in the CPU's cache. */
    private static final int FIELDS_AT_ONCE = 8192;

    private static final Pattern TOTALS_LABEL = Pattern.compile("(?i) *(grand |sub-?)?totals?:? *");

    final Fields fields = new Fields();
    private final TextLayout layout;
    private final Records records;
    private final int width;
    private final boolean skipTotals;
    private final List<Integer> wanted;
    private final List<FieldReader> readers;
    private final long[] lines;
    private int rows;

    /** What is wrong with the record after these rows. A bad value among them comes first. */
    private @Nullable TufaException broken;

    /** @param wanted the fields that {@link #convert} reads */
    BlockRows(TextLayout layout, Block block, List<Integer> wanted) {
        this.layout = layout;
        this.wanted = wanted;
        width = layout.fields().size();
        skipTotals = layout.options().totals == Treatment.SKIP;
        Map<String, Integer> keys = new HashMap<>();
        records = layout.options().format() == Format.JSON
                ? new JsonRecords(block, layout.file(), key -> keys.computeIfAbsent(key, this::columnOf), width)
                : Records.delimited(block, layout.file(), layout.options());
        readers = FieldReader.of(layout, wanted);
        lines = new long[Math.max(1, Math.min(Batch.MAX_ROWS, FIELDS_AT_ONCE / Math.max(1, width)))];
    }

    private int columnOf(String key) {
        int column = Field.position(key, Field.names(layout.fields()));
        if (column < 0 && layout.leniency() != Leniency.OTHER_KEYS) {
            throw new TufaException(
                    SqlState.UNDEFINED_COLUMN,
                    "the key \"" + key + "\" is no column; to leave it out, list the columns after the table's name");
        }
        return column;
    }

    /** The most rows that {@link #next} gives. */
    int capacity() {
        return lines.length;
    }

    /** Splits the next rows into {@link #fields}, row after row, and returns their number; 0 at the block's end. */
    int next() {
        fields.size = 0;
        rows = 0;
        try {
            while (broken == null && rows < lines.length && records.next(fields)) {
                if (isRow(fields.size - rows * width) && !(skipTotals && isTotals(rows))) {
                    lines[rows++] = records.line();
                }
                fields.size = rows * width;
            }
        } catch (TufaException e) {
            broken = e;
        }
        if (rows == 0 && broken != null) {
            throw broken;
        }
        return rows;
    }

    long line(int row) {
        return lines[row];
    }

    long firstEmptyRow() {
        return records.firstEmptyRow;
    }

    /** Whether a row's first value is a word like "Total", with others after it. */
    boolean isTotals(int row) {
        for (int field = row * width; field < (row + 1) * width - 1; field++) {
            if (fields.length(field) > 0) {
                return TOTALS_LABEL.matcher(fields.string(field)).matches();
            }
        }
        return false;
    }

    private boolean isRow(int count) {
        if (records.line() < layout.firstLine()) {
            return false;
        } else if (count == 0) {
            return addEmptyField();
        }
        boolean trailing = layout.leniency() == Leniency.ENDS_WITH_DELIMITER;
        if (trailing ? count == width + 1 && fields.length(fields.size - 1) == 0 : count == width) {
            return true;
        } else if (count == 1 && fields.string(fields.size - 1).isBlank()) {
            return false;
        }
        throw FileErrors.malformed(layout.file(), records.line(), wrongWidth(count));
    }

    /** An empty line is a row only where a row has one field. */
    private boolean addEmptyField() {
        Format format = layout.options().format();
        if (width != 1 || format == Format.JSON) {
            return false;
        }
        boolean nothing = layout.options().nullText().isEmpty();
        fields.add(0, 0, format == Format.CSV ? Fields.BARE : nothing ? Fields.NULL : Fields.QUOTED);
        return true;
    }

    private String wrongWidth(int count) {
        if (layout.leniency() == Leniency.INFERRED) {
            return ("found %s fields, but line %s has %s; mend the row, or give DELIMITER or SKIP in COPY or CREATE"
                            + " EXTERNAL TABLE")
                    .formatted(count, Math.max(1, layout.firstLine() - 1), width);
        }
        String cause = count < width
                ? "missing data for column \"" + layout.fields().get(count).name() + "\""
                : count == width
                        ? "the row does not end with a delimiter, as the first rows do"
                        : "extra data after last expected column";
        return "%s (found %s fields for %s columns)".formatted(cause, count, width);
    }

    /** Stores the rows' wanted fields, each in its vector, from a position on. The earliest bad value is the error. */
    void convert(List<Vector> targets, int at) {
        TufaException failure = null;
        int good = rows;
        for (int i = 0; i < readers.size(); i++) {
            FieldReader reader = readers.get(i);
            try {
                reader.read(fields, wanted.get(i), width, good, targets.get(i), at);
            } catch (TufaException e) {
                good = reader.row();
                String column = layout.fields().get(wanted.get(i)).name();
                failure = new TufaException(
                        e.state(),
                        "%s, column \"%s\": %s"
                                .formatted(FileErrors.place(layout.file(), lines[good]), column, e.reason()));
            }
        }
        if (failure != null) {
            throw failure;
        }
    }
}
