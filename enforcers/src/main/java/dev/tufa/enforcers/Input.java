package dev.tufa.enforcers;

import dev.tufa.cost.Size;
import dev.tufa.traits.Distribution;
import dev.tufa.traits.EqualColumns;
import dev.tufa.traits.Traits;
import java.util.List;
import org.apache.calcite.rel.RelNode;

/** A result as the operator above it sees it: something that can be had with any traits, at a price. */
public interface Input {
    /** Traits that come for free with some plan, and the subset of the memo that holds such plans. */
    record Offer(Traits traits, RelNode subset) {
        public Distribution distribution() {
            return traits.distribution();
        }
    }

    Estimate estimate();

    EqualColumns equalColumns();

    /** The few offers worth building on, cheapest first. There is at least one. */
    List<Offer> offers();

    /** The subset of the memo whose plans have these traits, by nature or through an Exchange or a Sort. */
    RelNode require(Traits required);

    /** Whether every way to compute the result ends in one partition. */
    boolean single();

    default Size size() {
        return estimate().size();
    }

    default double rows() {
        return estimate().rows();
    }

    default int columnCount() {
        return estimate().rowType().getFieldCount();
    }
}
