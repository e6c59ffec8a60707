package dev.tufa.execution.aggregate;

import static dev.tufa.execution.codegen.Syntax.call;
import static dev.tufa.execution.codegen.Syntax.not;

import dev.tufa.execution.codegen.Block;
import dev.tufa.execution.codegen.Column;
import dev.tufa.execution.codegen.Value;
import dev.tufa.functions.aggregate.Ranked;
import dev.tufa.spi.data.Layout;
import dev.tufa.spi.rex.BoxedValues;
import java.util.List;

/** The values of a column of longs or doubles, unboxed, for all the percentiles and modes of that column. */
public record Collected(int column, int filter) implements Measure {
    /** A word, the room that its array keeps spare, and the copy made while that grows. */
    private static final int BYTES_PER_VALUE = 20;

    @Override
    public int objects() {
        return 1;
    }

    @Override
    public void writeUpdate(StateWriter state, List<Column> row) {
        Block block = state.block();
        Value value = row.get(column).read(block);
        block.when(
                not(value.isNull()),
                () -> block.add(call(
                        Collected.class,
                        value.layout() == Layout.DOUBLE ? "addDouble" : "addLong",
                        state.table(),
                        state.group(),
                        state.objectPosition(),
                        value.stored())));
    }

    public static void addLong(GroupTable table, int group, int object, long value) {
        add(table, table.object(group, object), value, false);
    }

    public static void addDouble(GroupTable table, int group, int object, double value) {
        add(table, table.object(group, object), BoxedValues.orderedBits(value), true);
    }

    private static void add(GroupTable table, int position, long word, boolean doubles) {
        Ranked.Words values = (Ranked.Words) table.objects[position];
        if (values == null) {
            values = new Ranked.Words(doubles);
            table.objects[position] = values;
        }
        values.addWord(word);
        table.retainBytes(BYTES_PER_VALUE);
    }

    @Override
    public void merge(Place place, GroupTable into, int intoGroup, GroupTable from, int fromGroup) {
        int target = into.object(intoGroup, place.object());
        Ranked source = (Ranked) from.held(fromGroup, place.object());
        if (into.objects[target] == null) {
            into.objects[target] = source;
        } else if (source != null && into.objects[target] instanceof Ranked values) {
            values.addAll(source);
        }
    }
}
