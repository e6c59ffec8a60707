package dev.tufa.rules.physical;

import dev.tufa.enforcers.PhysicalRel;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Sorts each partition by {@link #order()}, skips {@code offset} rows and keeps the next {@code fetch}. */
public final class TopN extends PhysicalRel {

    private final @Nullable RexNode offset;
    private final RexNode fetch;

    TopN(Header header, @Nullable RexNode offset, RexNode fetch) {
        super(header);
        this.offset = offset;
        this.fetch = fetch;
    }

    /** An expression over no columns, or null to skip none. */
    public @Nullable RexNode offset() {
        return offset;
    }

    /** An expression over no columns. If its value is NULL, all rows are kept. */
    public RexNode fetch() {
        return fetch;
    }

    @Override
    protected TopN with(Header header) {
        return new TopN(header, offset, fetch);
    }
}
