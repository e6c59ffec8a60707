package dev.tufa.adapters.files;

import dev.tufa.execution.scan.SegmentScanner;
import dev.tufa.execution.segment.Column;
import dev.tufa.execution.segment.Segment;
import dev.tufa.spi.data.Batch;
import dev.tufa.spi.table.ColumnFilter;
import dev.tufa.spi.table.Scanner;
import dev.tufa.spi.table.Split;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Tells, without reading them, which runs may hold a row that passes some filters. For one thread. */
final class RunFilter implements Predicate<DecodedRun> {
    private final FileTable table;
    private final List<ColumnFilter> onPartitions = new ArrayList<>();
    private final List<ColumnFilter> others = new ArrayList<>();
    private final Map<List<@Nullable Object>, Boolean> partitionPasses = new HashMap<>();

    RunFilter(FileTable table, List<ColumnFilter> filters) {
        this.table = table;
        for (ColumnFilter filter : filters) {
            (filter.columns().stream().allMatch(table::isPartitionColumn) ? onPartitions : others).add(filter);
        }
    }

    @Override
    public boolean test(DecodedRun run) {
        if (!onPartitions.isEmpty() && !partitionPasses.computeIfAbsent(run.partition(), this::passes)) {
            return false;
        }
        for (ColumnFilter filter : others) {
            if (Facts.ruleOut(run.facts(filter.column()), filter)) {
                return false;
            }
        }
        return true;
    }

    /** Scans one row that holds a partition's values. */
    private boolean passes(List<@Nullable Object> partition) {
        List<Column> row = new ArrayList<>(Collections.nCopies(table.rowType().getFieldCount(), Pieces.UNREAD));
        for (int i = 0; i < partition.size(); i++) {
            int column = table.layout().partitionColumns().get(i);
            row.set(column, table.constant(column, partition.get(i), 1));
        }
        Scanner scanner = new SegmentScanner(
                part -> new Segment(1, row), Batch.layouts(table.rowType()), 1, List.of(), onPartitions);
        scanner.open(new Split(0, 0, 1));
        return scanner.next() != null;
    }
}
