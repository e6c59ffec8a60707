package dev.tufa.adapters.files;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.RecordType;
import dev.tufa.adapters.files.TextBlocks.Block;
import dev.tufa.spi.TufaException;
import java.io.CharArrayReader;
import java.nio.file.Path;
import java.util.Iterator;

/** Parses a block, and shows a subclass each field where it lies in the parser's buffer. */
abstract class CsvRecords extends AbstractBaseCsvCallbackHandler<Boolean> {
    final Path file;
    final CsvOptions options;
    private long lineOffset;

    CsvRecords(Path file, CsvOptions options) {
        this.file = file;
        this.options = options;
    }

    /** Follows a record's fields, of which an empty line has none. Returns whether to go on. */
    abstract boolean endRecord(int fields);

    abstract void field(int index, char[] text, int offset, int length, boolean quoted);

    /** The line of the file at which the current record starts. */
    final long line() {
        return lineOffset + getStartingLineNumber();
    }

    final void parse(Block block) {
        lineOffset = block.firstLine() - 1;
        Iterator<Boolean> records = CsvReader.builder()
                .fieldSeparator(options.delimiter(file.toString()))
                .quoteCharacter(options.quote)
                .skipEmptyLines(false)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .maxBufferSize(2 * TextBlocks.MAX_RECORD_CHARS)
                .build(this, new CharArrayReader(block.text(), block.from(), block.to() - block.from()))
                .iterator();
        boolean more = true;
        while (more && hasNext(records)) {
            more = endRecord(records.next() ? getFieldCount() : 0);
        }
    }

    private boolean hasNext(Iterator<Boolean> records) {
        try {
            return records.hasNext();
        } catch (CsvParseException e) {
            // The parser wraps whatever a callback throws.
            if (e.getCause() instanceof Error error) {
                throw error;
            } else if (e.getCause() instanceof TufaException ours) {
                throw ours;
            } else if (e.getCause() == null || e.getCause() instanceof CsvParseException) {
                throw FileErrors.malformed(
                        file, line(), "text follows a closing quote; a quote inside a quoted field is written twice");
            }
            throw e;
        }
    }

    @Override
    protected final void handleField(int index, char[] text, int offset, int length, boolean quoted) {
        field(index, text, offset, length, quoted);
    }

    /** Whether the record has any field. */
    @Override
    protected final Boolean buildRecord() {
        return getRecordType() == RecordType.DATA;
    }
}
