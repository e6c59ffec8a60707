package dev.tufa.execution.storage;

import com.google.common.collect.ContiguousSet;
import com.google.common.collect.DiscreteDomain;
import com.google.common.collect.Lists;
import dev.tufa.execution.exchange.HashPartitioner;
import dev.tufa.execution.scan.SegmentScanner;
import dev.tufa.execution.segment.Column;
import dev.tufa.execution.segment.Segment;
import dev.tufa.spi.data.Batch;
import dev.tufa.spi.data.Vector;
import dev.tufa.spi.table.ColumnFilter;
import dev.tufa.spi.table.Scanner;
import dev.tufa.spi.table.Split;
import dev.tufa.spi.table.TableLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.ImmutableIntList;
import org.jspecify.annotations.Nullable;

/** Tells, on one thread and without reading a block, that none of its rows can pass a scan's filters. */
final class Pruner {
    /** More values than this leave hardly a bucket out. */
    private static final int MAX_HASHED_KEYS = 256;

    private final TableShape shape;
    private final List<ColumnFilter> filters;
    private final @Nullable BitSet buckets;

    /** Runs the filters that test partition columns alone on one row of a partition's values. */
    private final @Nullable Scanner partitionTest;

    private List<@Nullable Object> partition = List.of();
    private boolean partitionPasses = true;

    Pruner(TableShape shape, List<ColumnFilter> filters) {
        this.shape = shape;
        this.filters = filters;
        buckets = possibleBuckets();
        List<ColumnFilter> onPartition = new ArrayList<>();
        for (ColumnFilter filter : filters) {
            if (shape.partitionOrder.columns.containsAll(filter.columns())) {
                onPartition.add(filter);
            }
        }
        partitionTest = onPartition.isEmpty()
                ? null
                : new SegmentScanner(part -> partitionRow(), shape.layouts, 1, List.of(), onPartition);
    }

    boolean excludes(Block block) {
        for (ColumnFilter filter : filters) {
            if (filter.column() < shape.width() && block.zone(filter.column()).excludes(filter)) {
                return true;
            }
        }
        if (partitionTest != null && !block.placement().partition().equals(partition)) {
            partition = block.placement().partition();
            partitionTest.open(new Split(0, 0, 1));
            partitionPasses = partitionTest.next() != null;
        }
        return !partitionPasses
                || (buckets != null && !buckets.get(block.placement().bucket()));
    }

    private Segment partitionRow() {
        Column[] columns = new Column[shape.width()];
        for (int i = 0; i < partition.size(); i++) {
            int column = shape.partitionOrder.columns.get(i);
            Vector value = new Vector(shape.layout(column), 1);
            value.set(0, partition.get(i));
            columns[column] = shape.encodings.get(column).encode(value, 1);
        }
        Column any = columns[shape.partitionOrder.columns.get(0)];
        Arrays.setAll(columns, column -> Objects.requireNonNullElse(columns[column], any));
        return new Segment(1, Arrays.asList(columns));
    }

    /** Null unless the filters leave each bucket column a few values. */
    private @Nullable BitSet possibleBuckets() {
        TableLayout layout = shape.definition.layout();
        List<List<?>> choices = new ArrayList<>();
        long keys = 1;
        for (int column : layout.bucketColumns()) {
            List<?> values = possibleValues(column);
            if (values == null || (keys *= values.size()) > MAX_HASHED_KEYS) {
                return null;
            }
            choices.add(values);
        }
        if (choices.isEmpty()) {
            return null;
        }
        Batch batch = Batch.allocate(Lists.transform(layout.bucketColumns(), shape::layout), (int) keys);
        for (List<Object> key : Lists.<Object>cartesianProduct(choices)) {
            for (int i = 0; i < key.size(); i++) {
                batch.columns[i].set(batch.size, key.get(i));
            }
            batch.size++;
        }
        int[] targets = new int[batch.size];
        new HashPartitioner(ImmutableIntList.identity(choices.size()), layout.buckets()).assign(batch, targets);
        return ImmutableBitSet.of(targets).toBitSet();
    }

    private @Nullable List<?> possibleValues(int column) {
        for (ColumnFilter filter : filters) {
            if (filter.column() == column && filter instanceof ColumnFilter.InTexts in && !in.negated()) {
                return List.copyOf(in.values());
            } else if (filter.column() == column && filter instanceof ColumnFilter.InRanges in) {
                return in.ranges().asRanges().stream()
                        .flatMap(range -> ContiguousSet.create(range, DiscreteDomain.longs()).stream()
                                .limit(MAX_HASHED_KEYS + 1))
                        .limit(MAX_HASHED_KEYS + 1)
                        .toList();
            }
        }
        return null;
    }
}
