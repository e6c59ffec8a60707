package dev.tufa.execution.aggregate;

import static dev.tufa.execution.codegen.Syntax.at;
import static dev.tufa.execution.codegen.Syntax.call;
import static dev.tufa.execution.codegen.Syntax.literal;

import com.google.common.collect.Ordering;
import dev.tufa.execution.codegen.Column;
import dev.tufa.execution.sort.RowOrder;
import dev.tufa.functions.aggregate.Accumulator;
import dev.tufa.functions.aggregate.Accumulators;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** Any aggregate call, through an {@link Accumulator} for each group. */
public final class Accumulated implements Measure {
    private final AggregateCall call;
    private final Supplier<Accumulator> factory;

    /** The arguments, then the keys of the call's own ORDER BY. */
    private final List<Integer> columns;

    /** Whether the accumulator holds on to the values that it is given. */
    private final boolean keepsValues;

    Accumulated(AggregateCall call, List<RelDataType> inputTypes) {
        this.call = call;
        columns = new ArrayList<>(call.getArgList());
        Supplier<Accumulator> plain = Accumulators.factory(
                call.getAggregation(),
                call.getArgList().stream().map(inputTypes::get).toList(),
                call.getType());
        int arguments = columns.size();
        List<RelFieldCollation> sortKeys = new ArrayList<>(call.collation.getFieldCollations());
        if (call.isDistinct() && plain.get().keepsValues()) {
            // PostgreSQL finds distinct values by sorting, and users lean on the order that they then come in.
            call.getArgList().forEach(column -> sortKeys.add(new RelFieldCollation(column)));
        }
        List<Comparator<@Nullable Object[]>> orders = new ArrayList<>();
        for (RowOrder.Key key : RowOrder.of(sortKeys, inputTypes).keys()) {
            int position = columns.size();
            orders.add(Comparator.comparing(row -> row[position], key.boxedOrder()));
            columns.add(key.column());
        }
        Comparator<@Nullable Object[]> rowOrder = Ordering.compound(orders);
        boolean buffers = call.isDistinct() || columns.size() > arguments;
        factory = buffers ? () -> new BufferedAccumulator(plain, arguments, call.isDistinct(), rowOrder) : plain;
        keepsValues = buffers || plain.get().keepsValues();
    }

    @Override
    public int filter() {
        return call.filterArg;
    }

    boolean keepsValues() {
        return keepsValues;
    }

    @Override
    public int objects() {
        return 1;
    }

    @Override
    public void writeUpdate(StateWriter state, List<Column> row) {
        List<Expression> values = new ArrayList<>();
        for (int column : columns) {
            values.add(row.get(column).read(state.block()).boxed());
        }
        Expression self = state.writer().constant(Accumulated.class, context -> this);
        Expression boxed = state.block().hoist(Expressions.newArrayBounds(Object.class, 1, literal(values.size())));
        for (int i = 0; i < values.size(); i++) {
            state.block().assign(at(boxed, literal(i)), values.get(i));
        }
        state.block().add(call(self, "add", state.table(), state.group(), state.objectPosition(), boxed));
    }

    public void add(GroupTable table, int group, int object, @Nullable Object[] values) {
        int position = table.object(group, object);
        Accumulator accumulator = (Accumulator) table.objects[position];
        if (accumulator == null) {
            accumulator = factory.get();
            table.objects[position] = accumulator;
        }
        accumulator.add(values);
        if (keepsValues) {
            table.retain(values);
        }
    }

    @Override
    public void merge(Place place, GroupTable into, int intoGroup, GroupTable from, int fromGroup) {
        int target = into.object(intoGroup, place.object());
        Accumulator source = (Accumulator) from.held(fromGroup, place.object());
        if (into.objects[target] == null) {
            into.objects[target] = source;
        } else if (source != null && into.objects[target] instanceof Accumulator accumulator) {
            accumulator.merge(source);
        }
    }

    @Nullable
    Object result(Place place, GroupTable table, int group) {
        Object state = table.held(group, place.object());
        return state instanceof BufferedAccumulator buffered
                ? buffered.result(table.checkCancelled)
                : (state == null ? factory.get() : (Accumulator) state).result();
    }
}
