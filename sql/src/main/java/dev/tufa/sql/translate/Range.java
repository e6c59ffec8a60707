package dev.tufa.sql.translate;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** The columns of one FROM item. */
final class Range {
    private final Frame frame;
    private final List<Column> columns = new ArrayList<>();
    private final List<ImmutableBitSet> keys;

    /** By name in lower case. A USING join takes out the columns that it merges, and puts in the merged one. */
    private final ListMultimap<String, Column> unqualified = ArrayListMultimap.create();

    /** @param keys the item's unique keys, counted from its own first column */
    Range(Frame frame, int start, List<String> names, List<ImmutableBitSet> keys) {
        this.frame = frame;
        this.keys = keys.stream().map(key -> key.shift(start)).toList();
        for (String name : names) {
            int position = start + columns.size();
            Column column = new Column(name, this, position, new RexInputRef(position, frame.type(position)));
            columns.add(column);
            show(column);
        }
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

    @Nullable
    Column findUnqualified(String name, boolean exact) {
        String key = name.toLowerCase(Locale.ROOT);
        return unqualified.containsKey(key) ? Column.find(unqualified.get(key), name, exact) : null;
    }

    void show(Column column) {
        unqualified.put(column.name().toLowerCase(Locale.ROOT), column);
    }

    void hide(Column column) {
        unqualified.remove(column.name().toLowerCase(Locale.ROOT), column);
    }
}
