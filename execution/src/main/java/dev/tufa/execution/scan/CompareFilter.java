package dev.tufa.execution.scan;

import dev.tufa.execution.segment.Column;
import dev.tufa.execution.segment.PackedLongs;
import dev.tufa.execution.segment.Segment;
import dev.tufa.spi.table.ColumnFilter;
import org.apache.calcite.sql.SqlKind;

/** Compares two columns of whole numbers, by the sign of their difference. */
final class CompareFilter implements SegmentFilter {
    private static final long SAFE_MAGNITUDE = Long.MAX_VALUE / 2;

    private final ColumnFilter.Compare compare;

    /** Bit 0 says whether "less" passes, bit 1 "equal" and bit 2 "greater". */
    private final int passingSigns;

    private final long[] lefts = new long[SegmentScanner.CHUNK_ROWS];
    private final long[] rights = new long[SegmentScanner.CHUNK_ROWS];

    CompareFilter(ColumnFilter.Compare compare) {
        this.compare = compare;
        passingSigns = passingSigns(compare.comparison());
    }

    private static int passingSigns(SqlKind comparison) {
        return switch (comparison) {
            case LESS_THAN -> 0b001;
            case EQUALS -> 0b010;
            case LESS_THAN_OR_EQUAL -> 0b011;
            case GREATER_THAN -> 0b100;
            case NOT_EQUALS -> 0b101;
            case GREATER_THAN_OR_EQUAL -> 0b110;
            default -> throw new IllegalArgumentException("not a comparison: " + comparison);
        };
    }

    @Override
    public Kernel bind(Segment segment) {
        Column left = segment.column(compare.column());
        Column right = segment.column(compare.other());
        return compare(SegmentFilter.longs(left), SegmentFilter.longs(right))
                .and(NullKernels.isNotNull(left.nulls()))
                .and(NullKernels.isNotNull(right.nulls()));
    }

    private Kernel compare(PackedLongs left, PackedLongs right) {
        if (!canSubtract(left) || !canSubtract(right)) {
            return Kernel.testing(row -> verdict(Long.compare(left.get(row), right.get(row))) != 0);
        }
        Kernel plain = (rows, from, to, out, at) -> {
            left.read(rows, from, to - from, lefts, 0);
            right.read(rows, from, to - from, rights, 0);
            return selectDecoded(rows, from, to - from, out, at);
        };
        return switch (compare.comparison()) {
            case GREATER_THAN -> Lanes.exceeding(plain, left, right, 1);
            case GREATER_THAN_OR_EQUAL -> Lanes.exceeding(plain, left, right, 0);
            case LESS_THAN -> Lanes.exceeding(plain, right, left, 1);
            case LESS_THAN_OR_EQUAL -> Lanes.exceeding(plain, right, left, 0);
            default -> plain;
        };
    }

    private static boolean canSubtract(PackedLongs values) {
        return values.min() >= -SAFE_MAGNITUDE && values.max() <= SAFE_MAGNITUDE;
    }

    private int selectDecoded(int[] rows, int from, int count, int[] out, int end) {
        for (int i = 0; i < count; i++) {
            out[end] = rows[from + i];
            end += verdict(lefts[i] - rights[i]);
        }
        return end;
    }

    private int verdict(long difference) {
        return (passingSigns >>> (Long.signum(difference) + 1)) & 1;
    }
}
