package dev.tufa.execution.compile;

import static java.util.Objects.requireNonNull;

import dev.tufa.execution.access.ScanIndex;
import dev.tufa.execution.access.ScanRoute;
import dev.tufa.execution.codegen.KernelCache;
import dev.tufa.execution.operator.Measured;
import dev.tufa.execution.operator.Pick;
import dev.tufa.execution.runtime.Operator;
import dev.tufa.execution.scan.ResidualScreen;
import dev.tufa.execution.scan.ScanFilters;
import dev.tufa.functions.Constants;
import dev.tufa.rules.physical.IndexRanges;
import dev.tufa.rules.physical.IndexScan;
import dev.tufa.rules.physical.OrderedScan;
import dev.tufa.rules.physical.PhysicalScan;
import dev.tufa.spi.table.TableSnapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;
import org.apache.calcite.util.mapping.Mappings;
import org.jspecify.annotations.Nullable;

/** Compiles the reading of a table, split by split or through an index. */
record ScanCompiler(KernelCache kernels) {
    /** Makes the operator that reads some columns of a table's splits. */
    interface SplitReader {
        Operator of(
                TableSnapshot table,
                List<Integer> columns,
                ScanFilters filters,
                @Nullable ResidualScreen screen,
                ScanRoute route);
    }

    /** Columns that are not wanted come out null. */
    Flow compile(PhysicalScan scan, ImmutableBitSet wanted, SplitReader splits) {
        TableSnapshot table = scan.table().unwrapOrThrow(TableSnapshot.class);
        if (scan instanceof IndexScan indexed) {
            IndexRanges ranges = requireNonNull(indexed.ranges());
            return flow(
                    scan,
                    wanted,
                    indexed.residual(),
                    (columns, screen) -> new ScanIndex(table, indexed.index(), columns, ranges, indexed.backward()));
        }
        ScanFilters filters = ScanFilters.split(RelOptUtil.conjunctions(scan.filter()), scan.columns(), table);
        boolean merges = scan instanceof OrderedScan ordered && ordered.reading() == OrderedScan.Reading.MERGED;
        return flow(
                scan,
                merges ? wanted.union(ImmutableBitSet.of(scan.order().getKeys())) : wanted,
                filters.residual(),
                (columns, screen) -> splits.of(table, columns, filters, screen, ScanRoute.of(scan, columns)));
    }

    /** @param reader reads the given columns of the table */
    private Flow flow(
            PhysicalScan scan,
            ImmutableBitSet wanted,
            List<RexNode> residual,
            BiFunction<List<Integer>, @Nullable ResidualScreen, Operator> reader) {
        ImmutableBitSet read = wanted.union(RelOptUtil.InputFinder.bits(residual, null));
        List<Integer> columns = new ArrayList<>();
        List<RexNode> fullRow = new ArrayList<>();
        for (RelDataType type : PlanCompiler.types(scan)) {
            boolean isRead = read.get(fullRow.size());
            if (isRead) {
                columns.add(scan.columns().get(fullRow.size()));
            }
            fullRow.add(isRead ? new RexInputRef(columns.size() - 1, type) : Constants.of(null, type));
        }
        ResidualScreen screen = ResidualScreen.of(
                RexUtil.apply(Mappings.target(read.asList(), fullRow.size()), residual),
                Util.select(PlanCompiler.types(scan), read.asList()),
                kernels);
        Operator rows = new Pick(reader.apply(columns, screen), List.of(fullRow));
        return new Flow(kernels, new Measured(rows, scan.getId(), false), scan).filter(residual);
    }
}
