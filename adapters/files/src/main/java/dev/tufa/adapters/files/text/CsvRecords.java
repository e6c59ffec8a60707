package dev.tufa.adapters.files.text;

import dev.tufa.adapters.files.Bytes;
import dev.tufa.adapters.files.FileOptions;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;

/** Splits CSV. Fields stay where they lie in the block, and a quoted one loses its escapes there. */
final class CsvRecords extends Records {
    private static final long CONTROLS = Bytes.repeated('\r' + 1);

    private final Mark delimiter;
    private final Mark quote;
    private final Mark escape;
    private final boolean skipSpaces;
    private final boolean skipEmptyRows;

    CsvRecords(Block block, String file, FileOptions options) {
        super(block, file);
        delimiter = new Mark(options.delimiter(file));
        quote = new Mark(options.quote);
        escape = new Mark(options.escape);
        skipSpaces = options.skipSpaces;
        skipEmptyRows = options.emptyRows == FileOptions.Treatment.SKIP;
    }

    @Override
    int split(Fields fields) {
        fields.text = text;
        int endOfEmptyRow = endOfDelimiters();
        if (endOfEmptyRow > position && isLineBreak(text[endOfEmptyRow])) {
            if (skipEmptyRows) {
                return endOfEmptyRow;
            }
            firstEmptyRow = Math.min(firstEmptyRow, nextLine);
        }
        for (int at = position; ; at += delimiter.length) {
            while (skipSpaces && text[at] == ' ') {
                at++;
            }
            if (quote.isAt(text, at)) {
                at = quoted(at + quote.length, fields);
            } else {
                int from = at;
                at = endOfBare(at);
                fields.add(from, at, Fields.BARE);
            }
            if (isLineBreak(text[at])) {
                return at;
            }
        }
    }

    /** Where the delimiters that start the record end, with any spaces after them. */
    private int endOfDelimiters() {
        int at = position;
        while (delimiter.isAt(text, at) || (at > position && text[at] == ' ')) {
            at += text[at] == ' ' ? 1 : delimiter.length;
        }
        return at;
    }

    private int endOfBare(int from) {
        for (int at = from; ; at++) {
            at = find(at, delimiter.repeated, delimiter.repeated);
            if (delimiter.isAt(text, at) || isLineBreak(text[at])) {
                return at;
            }
        }
    }

    /** The next control character, or one of two other bytes. The line break after the block stops the search. */
    private int find(int from, long one, long other) {
        for (int at = from; ; at += Long.BYTES) {
            long word = Bytes.word(text, at);
            long found = Bytes.below(word, CONTROLS) | Bytes.equal(word, one) | Bytes.equal(word, other);
            if (found != 0) {
                return at + Bytes.first(found);
            }
        }
    }

    /** Adds a field whose content starts at a position, and returns where its closing quote ends. */
    private int quoted(int from, Fields fields) {
        // The content so far is text[from..kept) and then text[unmoved..at).
        int kept = from;
        int unmoved = from;
        for (int at = from; ; at++) {
            at = find(at, quote.repeated, escape.repeated);
            int hiding = at >= end ? 0 : lengthOfEscape(at);
            if (at >= end) {
                throw malformed("a quoted field starts here and is never closed");
            } else if (hiding == 0 && !quote.isAt(text, at)) {
                nextLine += text[at] == '\n' || (text[at] == '\r' && text[at + 1] != '\n') ? 1 : 0;
                continue;
            } else if (kept < unmoved) {
                System.arraycopy(text, unmoved, text, kept, at - unmoved);
            }
            kept += at - unmoved;
            if (hiding == 0) {
                fields.add(from, kept, Fields.QUOTED);
                return checkEnd(at + quote.length);
            }
            at += hiding;
            unmoved = at;
        }
    }

    /** The length of what makes the next character an ordinary one, or 0. */
    private int lengthOfEscape(int at) {
        if (quote.isAt(text, at)) {
            return quote.isAt(text, at + quote.length) ? quote.length : 0;
        }
        int next = at + escape.length;
        return escape.isAt(text, at) && (quote.isAt(text, next) || escape.isAt(text, next)) ? escape.length : 0;
    }

    private int checkEnd(int at) {
        if (!delimiter.isAt(text, at) && !isLineBreak(text[at])) {
            throw malformed("text follows a closing quote; a quote inside a quoted field is written twice, or after"
                    + " the character given as ESCAPE");
        }
        return at;
    }

    private static TufaException malformed(String cause) {
        return new TufaException(SqlState.BAD_COPY_FILE_FORMAT, cause);
    }
}
