package dev.tufa.adapters.spark.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import dev.tufa.execution.runtime.Sink;
import dev.tufa.functions.Values;
import dev.tufa.spi.data.Batch;
import dev.tufa.spi.data.Layout;
import dev.tufa.spi.data.Varints;
import dev.tufa.spi.data.Vector;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Decodes what a {@link BlockWriter} wrote. */
public final class BlockReader {
    private final List<RelDataType> types;
    private final List<List<Object>> dictionaries = new ArrayList<>();
    private final Batch batch;
    private final long[] numbers = new long[Batch.MAX_ROWS];
    private final long[] lengths = new long[Batch.MAX_ROWS];

    public BlockReader(List<RelDataType> types) {
        this.types = types;
        batch = Batch.allocate(Lists.transform(types, Layout::of), Batch.MAX_ROWS);
        types.forEach(type -> dictionaries.add(new ArrayList<>()));
    }

    public void read(byte[] block, Sink sink) {
        batches(block).forEachRemaining(sink::accept);
    }

    /** Each batch is valid until the next is taken. */
    public Iterator<Batch> batches(byte[] block) {
        ByteBuffer in = ByteBuffer.wrap(block).order(ByteOrder.LITTLE_ENDIAN);
        dictionaries.forEach(List::clear);
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return in.hasRemaining();
            }

            @Override
            public Batch next() {
                batch.reset();
                batch.size = (int) Varints.read(in);
                for (int column = 0; column < types.size(); column++) {
                    read(in, column, batch.size);
                }
                return batch;
            }
        };
    }

    private void read(ByteBuffer in, int column, int size) {
        Vector vector = batch.columns[column];
        int flags = in.get();
        int count = size;
        if ((flags & BlockWriter.HAS_NULLS) != 0) {
            Packing.read(in, numbers, size);
            for (int row = 0; row < size; row++) {
                if (numbers[row] != 0) {
                    vector.setNull(row);
                    count--;
                }
            }
        }
        boolean asText = (flags & BlockWriter.AS_TEXT) != 0;
        if (!asText && vector.layout != Layout.DOUBLE && count == size) {
            Packing.read(in, vector.longs, size);
            return;
        }
        Packing.read(in, numbers, count);
        if (asText) {
            extendDictionary(in, column);
        }
        List<Object> dictionary = dictionaries.get(column);
        for (int row = 0, next = 0; row < size; row++) {
            if (vector.isNull(row)) {
                continue;
            }
            long number = numbers[next++];
            if (asText) {
                vector.set(row, dictionary.get((int) number));
            } else if (vector.layout == Layout.DOUBLE) {
                vector.doubles[row] = Double.longBitsToDouble(number);
            } else {
                vector.longs[row] = number;
            }
        }
    }

    private void extendDictionary(ByteBuffer in, int column) {
        RelDataType type = types.get(column);
        boolean isText = SqlTypeUtil.isCharacter(type);
        int fresh = (int) Varints.read(in);
        Packing.read(in, lengths, fresh);
        for (int i = 0; i < fresh; i++) {
            String text = new String(in.array(), in.arrayOffset() + in.position(), (int) lengths[i], UTF_8);
            in.position(in.position() + (int) lengths[i]);
            dictionaries.get(column).add(isText ? text : Values.fromText(text, type, ZoneOffset.UTC));
        }
    }
}
