package dev.tufa.execution.sort;

import dev.tufa.spi.data.Batch;
import dev.tufa.spi.data.Vector;
import dev.tufa.spi.rex.BoxedValues;
import dev.tufa.traits.Traits;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** An order of rows: by some columns, each with a direction and a place for nulls. */
public record RowOrder(List<Key> keys) {
    /** @param values the ascending order of the column's boxed values */
    public record Key(int column, boolean descending, boolean nullsFirst, Comparator<Object> values) {
        /** The key's order over boxed values, nulls included. */
        public Comparator<@Nullable Object> boxedOrder() {
            Comparator<Object> directed = descending ? values.reversed() : values;
            return nullsFirst ? Comparator.nullsFirst(directed) : Comparator.nullsLast(directed);
        }

        int compare(Vector a, int rowA, Vector b, int rowB) {
            boolean nullA = a.isNull(rowA);
            boolean nullB = b.isNull(rowB);
            if (nullA || nullB) {
                return nullsFirst ? Boolean.compare(nullB, nullA) : Boolean.compare(nullA, nullB);
            }
            int order = switch (a.layout) {
                case LONG -> Long.compare(a.longs[rowA], b.longs[rowB]);
                case DOUBLE ->
                    Long.compare(BoxedValues.orderedBits(a.doubles[rowA]), BoxedValues.orderedBits(b.doubles[rowB]));
                case WIDE ->
                    a.overflow == null && b.overflow == null
                            ? Long.compare(a.longs[rowA], b.longs[rowB])
                            : values.compare(a.get(rowA), b.get(rowB));
                case OBJECT -> values.compare(a.object(rowA), b.object(rowB));
            };
            return descending ? -Integer.signum(order) : order;
        }
    }

    public static RowOrder of(List<RelFieldCollation> collation, List<RelDataType> types) {
        List<Key> keys = new ArrayList<>();
        for (RelFieldCollation field : collation) {
            boolean descending = field.direction.isDescending();
            boolean nullsFirst = Traits.nullsFirst(field);
            RelDataType type = types.get(field.getFieldIndex());
            keys.add(new Key(field.getFieldIndex(), descending, nullsFirst, BoxedValues.comparator(type)));
        }
        return new RowOrder(List.copyOf(keys));
    }

    public int compare(Batch a, int rowA, Batch b, int rowB) {
        return compareFrom(0, a, rowA, b, rowB);
    }

    /** Compares two rows that are known to agree on the keys before {@code firstKey}. */
    int compareFrom(int firstKey, Batch a, int rowA, Batch b, int rowB) {
        for (int i = firstKey; i < keys.size(); i++) {
            Key key = keys.get(i);
            int order = key.compare(a.columns[key.column], rowA, b.columns[key.column], rowB);
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }
}
