package dev.tufa.rules.rewrite.plan;

import dev.tufa.rules.rewrite.scalar.Column;
import java.util.List;
import org.apache.calcite.util.ImmutableBitSet;

/** One reading of a {@link SharedPlan}. */
public final class SharedScan extends Leaf {
    public final SharedPlan shared;

    /** The shared plan's column behind each column of the row. */
    public final List<Column> sources;

    public SharedScan(SharedPlan shared, List<Column> sources, List<Column> row) {
        super(row);
        this.shared = shared;
        this.sources = sources;
    }

    @Override
    public Plan copy(List<Plan> newInputs, Mapping mapping) {
        return new SharedScan(shared, sources, mapping.columns(row));
    }

    @Override
    boolean isNotNullAt(int position) {
        return shared.body().isNotNull(sources.get(position));
    }

    /** The shared plan's columns behind those of the given ones that are this scan's. */
    public ImmutableBitSet sourcesOf(ImmutableBitSet ids) {
        ImmutableBitSet.Builder found = ImmutableBitSet.builder();
        for (int i = 0; i < row.size(); i++) {
            if (ids.get(row.get(i).id())) {
                found.set(sources.get(i).id());
            }
        }
        return found.build();
    }
}
