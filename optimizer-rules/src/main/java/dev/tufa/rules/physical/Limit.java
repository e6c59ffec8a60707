package dev.tufa.rules.physical;

import dev.tufa.enforcers.PhysicalRel;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Skips {@code offset} rows of each partition and keeps the next {@code fetch}, in its input's order if any. */
public final class Limit extends PhysicalRel {

    private final @Nullable RexNode offset;
    private final @Nullable RexNode fetch;

    Limit(Header header, @Nullable RexNode offset, @Nullable RexNode fetch) {
        super(header);
        this.offset = offset;
        this.fetch = fetch;
    }

    /** An expression over no columns, or null to skip none. */
    public @Nullable RexNode offset() {
        return offset;
    }

    /** An expression over no columns. If it or its value is null, all rows are kept. */
    public @Nullable RexNode fetch() {
        return fetch;
    }

    @Override
    protected Limit with(Header header) {
        return new Limit(header, offset, fetch);
    }
}
