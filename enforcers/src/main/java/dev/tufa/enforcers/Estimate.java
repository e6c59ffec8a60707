package dev.tufa.enforcers;

import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/**
 * What all the equivalent ways to compute one result have in common.
 *
 * @param width bytes in a row
 * @param origin the logical node that yields the same rows, or null for a step that only a physical plan has
 */
public record Estimate(
        RelDataType rowType,
        double rows,
        double width,
        @Nullable RelNode origin) {
    public double bytes() {
        return rows * width;
    }

    /** A share of these rows, such as those left once each partition has applied a limit. */
    public Estimate withRows(double newRows) {
        return new Estimate(rowType, newRows, width, null);
    }
}
