package dev.tufa.adapters.files.text;

import dev.tufa.adapters.files.FileErrors;
import dev.tufa.adapters.files.FileOptions;
import dev.tufa.adapters.files.Format;
import dev.tufa.spi.TufaException;

/** Splits a block's records into fields, one record at a time. */
abstract class Records {
    final String file;
    final byte[] text;
    final int end;
    int position;

    /** The line at {@link #position}. */
    long nextLine;

    /** The first line so far that holds delimiters alone and was kept as a row. */
    long firstEmptyRow = Long.MAX_VALUE;

    private long line;

    Records(Block block, String file) {
        block.checkText(file);
        this.file = file;
        text = block.text();
        end = block.length();
        nextLine = block.firstLine();
        text[end] = '\n';
        text[end + 1] = '\n';
    }

    static Records delimited(Block block, String file, FileOptions options) {
        return options.format() == Format.TEXT
                ? new EscapedRecords(block, file, options)
                : new CsvRecords(block, file, options);
    }

    /** Adds the next record's fields, of which an empty line has none, or returns false at the block's end. */
    final boolean next(Fields fields) {
        if (position >= end) {
            return false;
        }
        line = nextLine;
        int lineEnd;
        try {
            lineEnd = isLineBreak(text[position]) ? position : split(fields);
        } catch (TufaException e) {
            throw new TufaException(e.state(), FileErrors.place(file, line) + ": " + e.reason());
        }
        position = lineEnd + (text[lineEnd] == '\r' && text[lineEnd + 1] == '\n' ? 2 : 1);
        nextLine++;
        return true;
    }

    /** Adds the fields of the record at {@link #position}, and returns where its line break is. */
    abstract int split(Fields fields);

    /** The line of the file at which the last record started. */
    final long line() {
        return line;
    }

    static boolean isLineBreak(byte c) {
        return c == '\n' || c == '\r';
    }
}
