package dev.tufa.sql.translate;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** The columns of one FROM item. */
final class Range {
    private final Frame frame;
    private final List<Column> columns = new ArrayList<>();
    private final List<ImmutableBitSet> keys;
    private final NameIndex<Column> unqualified;
    private @Nullable NameIndex<Column> qualified;

    /** @param keys the item's unique keys, counted from its own first column */
    Range(Frame frame, int start, List<String> names, List<ImmutableBitSet> keys) {
        this.frame = frame;
        this.keys = keys.stream().map(key -> key.shift(start)).toList();
        for (String name : names) {
            int position = start + columns.size();
            columns.add(new Column(name, this, position, new RexInputRef(position, frame.type(position))));
        }
        this.unqualified = new NameIndex<>(columns, Column::name);
    }

    /** Another name for some columns of other items, which makes none of them visible without it. */
    Range(Frame frame, List<Column> aliased) {
        this(frame, 0, List.of(), List.of());
        columns.addAll(aliased);
    }

    Frame frame() {
        return frame;
    }

    List<Column> columns() {
        return columns;
    }

    /** Whether some of the frame's columns hold a key of this item, and so determine all its columns. */
    boolean isDeterminedBy(ImmutableBitSet positions) {
        return keys.stream().anyMatch(positions::contains);
    }

    /** What a bare name can refer to. A USING join takes out the columns that it merges, and puts in the merged one. */
    NameIndex<Column> unqualified() {
        return unqualified;
    }

    /** What a name after the item's alias can refer to. */
    NameIndex<Column> qualified() {
        if (qualified == null) {
            qualified = new NameIndex<>(columns, Column::name);
        }
        return qualified;
    }
}
