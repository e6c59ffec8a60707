package dev.tufa.execution.aggregate;

import static dev.tufa.execution.codegen.Syntax.TRUE;
import static dev.tufa.execution.codegen.Syntax.call;

import dev.tufa.execution.codegen.Block;
import dev.tufa.execution.codegen.Column;
import dev.tufa.spi.rex.BoxedValues;
import java.util.Comparator;
import java.util.List;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/** The least, the greatest or any one of a column's values, kept boxed: for text and other values that no word holds. */
public final class Chosen implements Measure {
    private final int column;
    private final int filter;

    /** The first value in this order wins; null if any will do. */
    private final @Nullable Comparator<Object> order;

    Chosen(SqlKind kind, int column, RelDataType type, int filter) {
        this.column = column;
        this.filter = filter;
        Comparator<Object> ascending = BoxedValues.comparator(type);
        order = kind == SqlKind.ANY_VALUE ? null : kind == SqlKind.MIN ? ascending : ascending.reversed();
    }

    @Override
    public int filter() {
        return filter;
    }

    @Override
    public int objects() {
        return 1;
    }

    @Override
    public void writeUpdate(StateWriter state, List<Column> row) {
        Expression self = state.writer().constant(Chosen.class, context -> this);
        Block block = state.block();
        Expression value = row.get(column).read(block).boxed();
        // Once there is any value, later ones need not even be boxed.
        block.when(
                order == null ? call(self, "isEmpty", state.table(), state.group(), state.objectPosition()) : TRUE,
                () -> block.add(call(self, "offer", state.table(), state.group(), state.objectPosition(), value)));
    }

    public boolean isEmpty(GroupTable table, int group, int object) {
        return table.held(group, object) == null;
    }

    public void offer(GroupTable table, int group, int object, @Nullable Object value) {
        int position = table.object(group, object);
        if (value != null && beats(value, table.objects[position])) {
            table.replace(position, value);
        }
    }

    @Override
    public void merge(Place place, GroupTable into, int intoGroup, GroupTable from, int fromGroup) {
        int position = into.object(intoGroup, place.object());
        Object value = from.held(fromGroup, place.object());
        if (value != null && beats(value, into.objects[position])) {
            into.objects[position] = value;
        }
    }

    private boolean beats(Object value, @Nullable Object held) {
        return held == null || (order != null && value != held && order.compare(value, held) < 0);
    }
}
