package dev.tufa.adapters.files.parquet;

import dev.tufa.spi.data.Vector;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.Dictionary;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.PrimitiveConverter;

/** Takes a column's values from Parquet's reader into a vector. Each entry of a dictionary of bytes is converted once. */
final class VectorFiller extends PrimitiveConverter {
    private final ParquetColumn column;
    private final boolean holdsBytes;
    private final Vector vector;
    private Object[] entries = {};
    private int row;

    VectorFiller(ParquetColumn column, boolean holdsBytes, Vector vector) {
        this.column = column;
        this.holdsBytes = holdsBytes;
        this.vector = vector;
    }

    void fill(ColumnReader reader, int rows) {
        vector.reset();
        int defined = reader.getDescriptor().getMaxDefinitionLevel();
        for (row = 0; row < rows; row++) {
            if (reader.getCurrentDefinitionLevel() == defined) {
                reader.writeCurrentValueToConverter();
            } else {
                vector.setNull(row);
            }
            reader.consume();
        }
    }

    @Override
    public boolean hasDictionarySupport() {
        return holdsBytes;
    }

    @Override
    public void setDictionary(Dictionary dictionary) {
        entries = new Object[dictionary.getMaxId() + 1];
        for (int id = 0; id < entries.length; id++) {
            entries[id] = column.fromBytes().apply(dictionary.decodeToBinary(id));
        }
    }

    @Override
    public void addValueFromDictionary(int id) {
        vector.set(row, entries[id]);
    }

    @Override
    public void addBinary(Binary value) {
        vector.set(row, column.fromBytes().apply(value));
    }

    @Override
    public void addBoolean(boolean value) {
        addLong(value ? 1 : 0);
    }

    @Override
    public void addInt(int value) {
        addLong(value);
    }

    @Override
    public void addLong(long value) {
        vector.longs[row] = column.fromNumber().applyAsLong(value);
    }

    @Override
    public void addFloat(float value) {
        addDouble(value);
    }

    @Override
    public void addDouble(double value) {
        vector.doubles[row] = value;
    }
}
