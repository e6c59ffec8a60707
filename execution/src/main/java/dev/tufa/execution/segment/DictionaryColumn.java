package dev.tufa.execution.segment;

import dev.tufa.spi.data.Vector;

/** Text as codes into the dictionary that all segments of the table's column share. */
public final class DictionaryColumn extends Column {
    private final PackedLongs codes;
    private final Dictionary dictionary;

    DictionaryColumn(Vector source, int rows, long[] codes, Dictionary dictionary) {
        super(NullBits.of(source, rows));
        this.codes = new PackedLongs(codes, rows, nulls());
        this.dictionary = dictionary;
    }

    public PackedLongs codes() {
        return codes;
    }

    /** The text of each code. */
    public String[] entries() {
        return dictionary.entries();
    }

    @Override
    Object value(int row) {
        return entries()[(int) codes.get(row)];
    }

    @Override
    void readValues(int[] rows, int from, int count, DecodeTarget target, int at) {
        codes.read(rows, from, count, target.codesInto(entries()), at);
    }

    @Override
    long valueBytes() {
        return codes.bytes();
    }
}
