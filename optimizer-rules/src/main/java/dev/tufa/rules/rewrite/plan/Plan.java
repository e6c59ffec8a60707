package dev.tufa.rules.rewrite.plan;

import dev.tufa.rules.rewrite.scalar.Column;
import dev.tufa.rules.rewrite.scalar.Columns;
import dev.tufa.rules.rewrite.scalar.Nulls;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * An immutable logical operator whose output is a set of {@link Column}s. Since columns have no positions, moving an
 * operator or a predicate renumbers nothing, and there is no projection that only picks or renames.
 */
public abstract class Plan {
    private final List<Plan> inputs;
    private @Nullable ImmutableBitSet columns;
    private @Nullable ImmutableBitSet free;
    private @Nullable ImmutableBitSet notNull;

    Plan(List<Plan> inputs) {
        this.inputs = inputs;
    }

    public final List<Plan> inputs() {
        return inputs;
    }

    /** The first input. */
    public final Plan input() {
        return inputs.get(0);
    }

    /** Everything that this node itself evaluates or reads. */
    public abstract List<RexNode> expressions();

    public abstract Plan copy(List<Plan> newInputs, Mapping mapping);

    abstract ImmutableBitSet deriveColumns();

    abstract ImmutableBitSet deriveNotNull();

    /** The ids of the output columns. */
    public final ImmutableBitSet columns() {
        if (columns == null) {
            columns = deriveColumns();
        }
        return columns;
    }

    /** The ids of the output columns that hold no null. */
    public final ImmutableBitSet notNull() {
        if (notNull == null) {
            notNull = deriveNotNull();
        }
        return notNull;
    }

    public final boolean isNotNull(Column column) {
        return notNull().get(column.id());
    }

    /** The ids of the columns that this plan reads from an enclosing one. */
    public final ImmutableBitSet free() {
        if (free == null) {
            free = Columns.of(expressions()).union(ofInputs(Plan::free)).except(ofInputs(Plan::columns));
        }
        return free;
    }

    final ImmutableBitSet ofInputs(Function<Plan, ImmutableBitSet> property) {
        if (inputs.size() == 1) {
            return property.apply(input());
        }
        ImmutableBitSet.Builder union = ImmutableBitSet.builder();
        inputs.forEach(input -> union.addAll(property.apply(input)));
        return union.build();
    }

    public final Plan withInput(Plan newInput) {
        return mapInputs(input -> input == input() ? newInput : input);
    }

    /** This node over changed inputs, or the same object if none changed. */
    public final Plan mapInputs(UnaryOperator<Plan> change) {
        List<Plan> changed = new ArrayList<>(inputs.size());
        for (Plan input : inputs) {
            changed.add(change.apply(input));
        }
        return changed.equals(inputs) ? this : copy(changed, Mapping.IDENTITY);
    }

    /** Changes every node, inputs first. Shared plans are not entered. */
    public final Plan transform(UnaryOperator<Plan> change) {
        return change.apply(mapInputs(input -> input.transform(change)));
    }

    /** Changes the columns and expressions of every node. */
    public final Plan map(Mapping mapping) {
        return copy(inputs.stream().map(input -> input.map(mapping)).toList(), mapping);
    }

    /** Whether this node, or one below it, passes a test. Shared plans are not entered. */
    public final boolean contains(Predicate<Plan> test) {
        for (Plan input : inputs) {
            if (input.contains(test)) {
                return true;
            }
        }
        return test.test(this);
    }

    public final void forEach(Consumer<Plan> action) {
        inputs.forEach(input -> input.forEach(action));
        action.accept(this);
    }

    /** The ids of the columns of which every listed value is known not to be null. */
    static ImmutableBitSet notNullIn(List<Column> columns, List<List<RexNode>> rows, IntFunction<Plan> sourceOfRow) {
        ImmutableBitSet.Builder notNull = ImmutableBitSet.builder();
        for (int i = 0; i < columns.size(); i++) {
            int row = 0;
            while (row < rows.size() && Nulls.never(rows.get(row).get(i), sourceOfRow.apply(row)::isNotNull)) {
                row++;
            }
            if (row == rows.size()) {
                notNull.set(columns.get(i).id());
            }
        }
        return notNull.build();
    }

    static List<RexNode> flatten(List<List<RexNode>> rows) {
        return rows.stream().flatMap(List::stream).toList();
    }
}
