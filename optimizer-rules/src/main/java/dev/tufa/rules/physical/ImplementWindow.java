package dev.tufa.rules.physical;

import static java.util.Objects.requireNonNull;

import dev.tufa.cost.Cost;
import dev.tufa.enforcers.Estimate;
import dev.tufa.enforcers.Group;
import dev.tufa.enforcers.Input;
import dev.tufa.enforcers.Memo;
import dev.tufa.enforcers.PhysicalRel;
import dev.tufa.traits.Distribution;
import dev.tufa.traits.EqualColumns;
import dev.tufa.traits.Traits;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Window;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;

/** Implements a Window as a chain of operators, one for each partitioning and order. */
final class ImplementWindow {
    private record Spec(ImmutableBitSet keys, RelCollation order) {}

    private ImplementWindow() {}

    static Input of(Memo memo, Estimate estimate, Window window, Input input) {
        List<RelDataTypeField> fields = window.getRowType().getFieldList();
        Map<Spec, List<Window.Group>> frames = new LinkedHashMap<>();
        Map<Spec, List<Integer>> outputs = new HashMap<>();
        int next = input.columnCount();
        for (Window.Group frame : window.groups) {
            Spec spec = new Spec(frame.keys, frame.orderKeys);
            frames.computeIfAbsent(spec, key -> new ArrayList<>()).add(frame);
            int end = next + frame.aggCalls.size();
            outputs.computeIfAbsent(spec, key -> new ArrayList<>()).addAll(Util.range(next, end));
            next = end;
        }
        // Fewer keys first: a stream hashed on some keys is also grouped on any more.
        List<Spec> specs = new ArrayList<>(frames.keySet());
        specs.sort(Comparator.comparingInt(
                spec -> spec.keys().isEmpty() ? Integer.MAX_VALUE : spec.keys().cardinality()));

        List<Integer> columns = new ArrayList<>(Util.range(input.columnCount()));
        Input result = input;
        for (Spec spec : specs) {
            columns.addAll(requireNonNull(outputs.get(spec)));
            RelDataType rowType = window.getCluster()
                    .getTypeFactory()
                    .createStructType(columns.stream().map(fields::get).toList());
            Estimate step =
                    columns.equals(Util.range(fields.size())) ? estimate : new Estimate(rowType, estimate.size(), null);
            result = step(
                    memo, step, result, spec.keys().asList(), withLiterals(requireNonNull(frames.get(spec)), window));
        }
        if (columns.equals(Util.range(fields.size()))) {
            return result;
        }
        List<RexNode> restored = new ArrayList<>();
        for (RelDataTypeField field : fields) {
            restored.add(new RexInputRef(columns.indexOf(field.getIndex()), field.getType()));
        }
        return ImplementProject.of(memo, estimate, result, restored);
    }

    private static Group step(
            Memo memo, Estimate estimate, Input input, List<Integer> keys, List<Window.Group> frames) {
        int calls = estimate.rowType().getFieldCount() - input.columnCount();
        Group group = memo.newGroup(estimate, input.equalColumns().concat(EqualColumns.none(calls)));
        Cost cost = memo.costs().window(input.size(), calls);
        BiFunction<Distribution, RelNode, PhysicalRel> window = (distribution, subset) ->
                new PhysicalWindow(group.header(Traits.of(distribution), cost, List.of(subset)), frames);
        Function<Distribution, PhysicalRel> requiring =
                distribution -> window.apply(distribution, input.require(Traits.of(distribution)));
        if (keys.isEmpty() || input.single()) {
            return group.add(requiring.apply(Distribution.SINGLE));
        }
        Distribution grouped = Distribution.grouped(keys).map(input.equalColumns()::first);
        for (Input.Offer offer : input.offers()) {
            if (offer.distribution().satisfies(grouped)) {
                group.add(window.apply(offer.distribution(), offer.subset()));
            }
        }
        group.add(requiring.apply(Distribution.hash(grouped.keys())));
        if (grouped.keys().size() > 1 && !memo.target().pooled()) {
            group.add(window.apply(Distribution.ANY, input.require(Traits.of(grouped))));
        }
        group.onRequirement(required ->
                required.is(Distribution.Kind.HASH) && required.satisfies(grouped) ? requiring.apply(required) : null);
        return group;
    }

    /** Calcite numbers a window's constants after its input's columns, which a chain of operators would shift. */
    private static List<Window.Group> withLiterals(List<Window.Group> frames, Window window) {
        int columnCount = window.getInput().getRowType().getFieldCount();
        RexShuttle inline = new RexShuttle() {
            @Override
            public RexNode visitInputRef(RexInputRef column) {
                return column.getIndex() < columnCount ? column : window.constants.get(column.getIndex() - columnCount);
            }
        };
        return PhysicalWindow.rewrite(frames, inline);
    }
}
