package dev.tufa.metadata;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The columns of several relations side by side. */
final class JoinedColumns implements Columns {
    private final List<Estimate> relations;
    private final int[] starts;
    private final int[] relationOf;

    JoinedColumns(List<Estimate> relations, int[] columnCounts) {
        this.relations = relations;
        starts = new int[columnCounts.length];
        relationOf = new int[Arrays.stream(columnCounts).sum()];
        for (int relation = 0, start = 0; relation < starts.length; start += columnCounts[relation++]) {
            starts[relation] = start;
            Arrays.fill(relationOf, start, start + columnCounts[relation], relation);
        }
    }

    List<Estimate> relations() {
        return relations;
    }

    int relationOf(int column) {
        return relationOf[column];
    }

    /** A column's position in its own relation. */
    int local(int column) {
        return column - starts[relationOf[column]];
    }

    /** The relation that a column belongs to. */
    Estimate owner(int column) {
        return relations.get(relationOf[column]);
    }

    Map<Long, Double> keySets(int column) {
        return owner(column).keySets(local(column));
    }

    @Override
    public @Nullable Double computedShare(int column, ValueSet values) {
        return owner(column).computedShare(local(column), values);
    }

    @Override
    public ColumnEstimate column(int column) {
        return owner(column).column(local(column));
    }

    @Override
    public @Nullable Origin origin(int column) {
        return owner(column).origin(local(column));
    }

    @Override
    public long fingerprint(int column) {
        return owner(column).fingerprint(local(column));
    }
}
