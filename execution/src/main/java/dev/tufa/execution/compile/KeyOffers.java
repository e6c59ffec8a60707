package dev.tufa.execution.compile;

import dev.tufa.execution.operator.ScanTable;
import dev.tufa.execution.runtime.Slot;
import dev.tufa.execution.scan.Offer;
import dev.tufa.rules.physical.PhysicalJoin;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/**
 * What joins and top-Ns above offer for some columns of a node's output. They are passed down to the scans of those
 * columns, wherever dropping a row early changes nothing but the work done.
 */
public final class KeyOffers {
    public static final KeyOffers NONE = new KeyOffers(List.of());

    /** The nearest joins are kept, so that a deep plan compiles in linear time. */
    private static final int MAX_OFFERS = 32;

    private final List<ScanTable.KeySource> offers;

    private KeyOffers(List<ScanTable.KeySource> offers) {
        this.offers = offers.subList(Math.max(0, offers.size() - MAX_OFFERS), offers.size());
    }

    public List<ScanTable.KeySource> list() {
        return offers;
    }

    public KeyOffers plus(int column, Slot<? extends Offer> slot) {
        List<ScanTable.KeySource> all = new ArrayList<>(offers);
        all.add(new ScanTable.KeySource(column, slot, false));
        return new KeyOffers(all);
    }

    /** @param inputColumn the input's column behind an output column, or -1 if there is none */
    KeyOffers map(IntUnaryOperator inputColumn) {
        return map(inputColumn, false);
    }

    /** For an operator that combines the rows of a key, and so must see all of them or none. */
    public KeyOffers mapWholeKeys(IntUnaryOperator inputColumn) {
        return map(inputColumn, true);
    }

    private KeyOffers map(IntUnaryOperator inputColumn, boolean required) {
        List<ScanTable.KeySource> mapped = new ArrayList<>();
        for (ScanTable.KeySource offer : offers) {
            int column = inputColumn.applyAsInt(offer.column());
            if (column >= 0) {
                mapped.add(new ScanTable.KeySource(column, offer.slot(), required || offer.required()));
            }
        }
        return new KeyOffers(mapped);
    }

    public KeyOffers throughProject(List<RexNode> expressions) {
        return map(column -> expressions.get(column) instanceof RexInputRef ref ? ref.getIndex() : -1);
    }

    /** Some branches may ignore an offer, which would split the rows of a key. */
    public KeyOffers throughUnion() {
        return new KeyOffers(offers.stream().filter(offer -> !offer.required()).toList());
    }

    public KeyOffers throughJoin(PhysicalJoin join, PhysicalJoin.Side side) {
        return map(column -> join.filterableColumn(side, column));
    }
}
