package dev.tufa.rules.physical;

import dev.tufa.cost.Cost;
import dev.tufa.cost.Size;
import dev.tufa.enforcers.Estimate;
import dev.tufa.enforcers.Group;
import dev.tufa.enforcers.Memo;
import dev.tufa.enforcers.PhysicalRel;
import dev.tufa.spi.rel.ColumnScan;
import dev.tufa.spi.rel.WorkTableScan;
import dev.tufa.traits.EqualColumns;
import dev.tufa.traits.Traits;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Implements the nodes that have no input. None promises an order, as threads read their rows in any. */
final class ImplementLeaf {
    private ImplementLeaf() {}

    static Group scan(
            Memo memo, Estimate estimate, Traits traits, TableScan scan, Size unfiltered, @Nullable RexNode filter) {
        int columnCount = scan.getRowType().getFieldCount();
        List<Integer> columns = scan instanceof ColumnScan chosen ? chosen.columns() : Util.range(columnCount);
        EqualColumns equal = EqualColumns.none(columnCount);
        Group group = memo.newGroup(estimate, filter == null ? equal : Expressions.equate(equal, filter));
        Cost cost = memo.costs().scan(unfiltered, columnCount, Expressions.calls(filter), estimate.rows());
        return group.add(new PhysicalScan(group.header(traits, cost, List.of()), scan.getTable(), columns, filter));
    }

    static Group values(Memo memo, Estimate estimate, Values values) {
        return buffered(memo, estimate, Traits.SINGLE, header -> new PhysicalValues(header, values.getTuples()));
    }

    static Group shared(Memo memo, Estimate estimate, Traits traits, String name, PhysicalRel source) {
        return buffered(memo, estimate, traits, header -> new SharedScan(header, name, source));
    }

    static Group workTable(Memo memo, Estimate estimate, WorkTableScan scan) {
        return buffered(memo, estimate, Traits.SINGLE, header -> new PhysicalWorkTableScan(header, scan.workTableId()));
    }

    private static Group buffered(
            Memo memo, Estimate estimate, Traits traits, Function<PhysicalRel.Header, PhysicalRel> operator) {
        Group group = memo.newGroup(estimate);
        return group.add(operator.apply(group.header(traits, memo.costs().buffer(estimate.size()), List.of())));
    }
}
