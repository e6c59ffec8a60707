package dev.tufa.adapters.files;

import com.google.common.collect.AbstractIterator;
import dev.tufa.execution.segment.Segment;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** Cuts a CSV file into blocks of whole records, a segment's worth each, for threads to parse. */
final class TextBlocks extends AbstractIterator<TextBlocks.Block> implements AutoCloseable {
    /** The records in {@code text[from..to)}, the first of which starts at a line of the file, counted from 1. */
    record Block(char[] text, int from, int to, long firstLine) {}

    static final int MAX_RECORD_CHARS = 64 << 20;

    private static final int MAX_BLOCK_CHARS = 16 << 20;
    private static final int READ_CHARS = 1 << 16;
    private static final int GZIP_MARK = 0x1F8B;
    private static final char BYTE_ORDER_MARK = '\uFEFF';

    /** Stands in for bytes that are not text, so that the scan meets them at their line. No SQL text may hold it. */
    private static final char NOT_TEXT = '\0';

    private final Path file;
    private final char delimiter;
    private final char quote;
    private final Charset encoding;
    private final Reader reader;
    private final Landmarks landmarks;
    private int recordsToSkip;

    private char[] text = new char[READ_CHARS];
    private int length;
    private boolean started;
    private boolean ended;

    private int blockStart;
    private long blockLine = 1;
    private int position;
    private long line = 1;
    private int recordStart;
    private int records;

    /** The line at which the quoted field being scanned was opened, or 0 outside one. */
    private long quoteLine;

    private int closedQuoteAt = -1;

    TextBlocks(Path file, CsvOptions options) throws IOException {
        this.file = file;
        delimiter = options.delimiter(file.toString());
        quote = options.quote;
        landmarks = new Landmarks('\n', '\r', quote, NOT_TEXT);
        recordsToSkip = options.skip;
        InputStream raw = new BufferedInputStream(Files.newInputStream(file), READ_CHARS);
        try {
            InputStream bytes = peek(raw) == GZIP_MARK
                    ? new BufferedInputStream(new GZIPInputStream(raw, READ_CHARS), READ_CHARS)
                    : raw;
            int mark = peek(bytes);
            encoding = mark == 0xFEFF || mark == 0xFFFE ? StandardCharsets.UTF_16 : options.encoding;
            reader = new InputStreamReader(
                    bytes,
                    encoding.newDecoder()
                            .onMalformedInput(CodingErrorAction.REPLACE)
                            .onUnmappableCharacter(CodingErrorAction.REPLACE)
                            .replaceWith(String.valueOf(NOT_TEXT)));
        } catch (IOException e) {
            raw.close();
            throw e;
        }
    }

    private static int peek(InputStream in) throws IOException {
        in.mark(2);
        int mark = (in.read() << 8) | in.read();
        in.reset();
        return mark;
    }

    @Override
    protected @Nullable Block computeNext() {
        while (!scan() && !ended) {
            read();
        }
        if (quoteLine > 0) {
            throw FileErrors.malformed(file, quoteLine, "a quoted field starts here and is never closed");
        } else if (position == blockStart || recordsToSkip > 0) {
            return endOfData();
        }
        Block block = new Block(text, blockStart, position, blockLine);
        length -= position;
        text = Arrays.copyOfRange(text, position, position + (ended ? length : position + length + READ_CHARS));
        position = 0;
        recordStart = 0;
        closedQuoteAt = -1;
        startBlock();
        return block;
    }

    private void startBlock() {
        blockStart = position;
        blockLine = line;
        records = 0;
    }

    private void read() {
        if (length - recordStart > MAX_RECORD_CHARS) {
            throw new TufaException(
                    SqlState.PROGRAM_LIMIT_EXCEEDED,
                    FileErrors.place(file, quoteLine > 0 ? quoteLine : line)
                            + ": a row is longer than 64 million characters; is a closing quote missing?");
        } else if (length == text.length) {
            text = Arrays.copyOf(text, length + Math.max(length / 2, READ_CHARS));
        }
        try {
            int count = reader.read(text, length, Math.min(READ_CHARS, text.length - length));
            ended = count < 0;
            length += Math.max(count, 0);
        } catch (IOException e) {
            throw FileErrors.failed("read", file, e);
        }
        if (!started && text[0] == BYTE_ORDER_MARK) {
            position = 1;
            recordStart = 1;
            startBlock();
        }
        started = true;
    }

    /** Scans what has been read, and returns whether a block is complete. */
    private boolean scan() {
        // The last character waits for the next, which tells a lone CR from a CRLF.
        int end = Math.max(position, ended ? length : length - 1);
        landmarks.lookAt(text, position, end);
        while ((position = landmarks.next(position)) < end) {
            char c = text[position++];
            if (c == quote) {
                onQuote();
            } else if (c == NOT_TEXT) {
                throw notText();
            } else if (c == '\n' || (c == '\r' && (position == length || text[position] != '\n'))) {
                line++;
                if (quoteLine == 0 && endRecord()) {
                    return true;
                }
            }
        }
        return false;
    }

    /** As in the parser, a quote opens a field only at its start. A doubled one closes the field and opens it again. */
    private void onQuote() {
        int at = position - 1;
        if (quoteLine > 0) {
            quoteLine = 0;
            closedQuoteAt = at;
        } else if (at == recordStart || text[at - 1] == delimiter || closedQuoteAt == at - 1) {
            quoteLine = line;
        }
    }

    private boolean endRecord() {
        recordStart = position;
        if (recordsToSkip > 0) {
            recordsToSkip--;
            startBlock();
            return false;
        }
        return ++records == Segment.MAX_ROWS || position - blockStart >= MAX_BLOCK_CHARS;
    }

    private TufaException notText() {
        return new TufaException(
                SqlState.CHARACTER_NOT_IN_REPERTOIRE,
                "%s: found bytes that are not text in %s; if this is a CSV file, name its encoding, as in ENCODING 'WIN1252'"
                        .formatted(FileErrors.place(file, line), encoding));
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }
}
