package dev.tufa.execution.operator;

import dev.tufa.execution.access.ScanRoute;
import dev.tufa.execution.runtime.ConstantValues;
import dev.tufa.execution.runtime.Consumer;
import dev.tufa.execution.runtime.Context;
import dev.tufa.execution.runtime.Operator;
import dev.tufa.execution.runtime.Slot;
import dev.tufa.execution.scan.Offer;
import dev.tufa.execution.scan.ResidualScreen;
import dev.tufa.execution.scan.ScanFilters;
import dev.tufa.execution.scan.TighteningScanner;
import dev.tufa.spi.Progress;
import dev.tufa.spi.data.Batch;
import dev.tufa.spi.table.ColumnFilter;
import dev.tufa.spi.table.Scanner;
import dev.tufa.spi.table.Split;
import dev.tufa.spi.table.TableSnapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table, a split to a morsel.
 *
 * @param columns the table's columns that batches hold
 * @param joinKeys the joins and top-Ns above that may thin the rows out
 */
public record ScanTable(
        TableSnapshot planned,
        List<Integer> columns,
        ScanFilters filters,
        @Nullable ResidualScreen screen,
        List<KeySource> joinKeys,
        ScanRoute route)
        implements Operator {

    /** A table of few splits is cut finer, so that all threads get a share. */
    private static final int MIN_MORSEL_ROWS = 4 * Batch.MAX_ROWS;

    private static final int MORSELS_PER_THREAD = 4;

    /** @param required whether all rows of a key have to go or stay together */
    public record KeySource(int column, Slot<? extends Offer> slot, boolean required) {}

    @Override
    public void run(Context context, Consumer consumer) {
        TableSnapshot table = context.options().snapshots().apply(planned);
        if (table.rowCount() == 0) {
            return;
        }
        List<ColumnFilter> tests = new ArrayList<>(filters.bind(node -> ConstantValues.evaluate(node, context)));
        List<KeySource> tightening = new ArrayList<>();
        for (KeySource source : joinKeys) {
            Offer offer = context.find(source.slot);
            if (offer != null && offer.tightens()) {
                tightening.add(source);
            } else if (offer != null) {
                context.timed(own -> addFilter(source, offer, table, tests));
            }
        }
        List<Split> splits = route.prune(context, table, table.splits(tests));
        List<Split> morsels = ReadBuckets.wanted(context, table, morsels(splits, context.threads()));
        Supplier<Scanner> scanners = () -> tightening.isEmpty()
                ? scanner(context, table, tests)
                : new TighteningScanner(() -> {
                    List<ColumnFilter> all = new ArrayList<>(tests);
                    tightening.forEach(source -> addFilter(source, context.get(source.slot), table, all));
                    return scanner(context, table, all);
                });
        Progress progress = context.options().cancellation().progress();
        morsels.forEach(morsel -> progress.expect(morsel.rows()));
        route.read(context, table, morsels, () -> new Reporting(scanners.get(), progress), consumer);
    }

    private Scanner scanner(Context context, TableSnapshot table, List<ColumnFilter> tests) {
        Scanner scanner = table.scan(columns, tests);
        if (screen != null) {
            scanner.screen(screen.open(context));
        }
        return scanner;
    }

    private record Reporting(Scanner scanner, Progress progress) implements Scanner {
        @Override
        public void open(Split split) {
            progress.advance(split.rows());
            scanner.open(split);
        }

        @Override
        public @Nullable Batch next() {
            return scanner.next();
        }
    }

    private static boolean addFilter(KeySource source, Offer offer, TableSnapshot table, List<ColumnFilter> tests) {
        ColumnFilter filter = offer.filter(source.column, table.rowCount(), source.required);
        return filter != null && tests.add(filter);
    }

    private static List<Split> morsels(List<Split> splits, int threads) {
        if (threads == 1 || splits.size() >= threads * MORSELS_PER_THREAD) {
            return splits;
        }
        long total = splits.stream().mapToLong(Split::rows).sum();
        int rows = (int) Math.max(MIN_MORSEL_ROWS, total / ((long) threads * MORSELS_PER_THREAD));
        List<Split> morsels = new ArrayList<>();
        for (Split split : splits) {
            for (long from = split.from(); from < split.to(); from += rows) {
                morsels.add(new Split(split.part(), (int) from, (int) Math.min(split.to(), from + rows)));
            }
        }
        return morsels;
    }
}
