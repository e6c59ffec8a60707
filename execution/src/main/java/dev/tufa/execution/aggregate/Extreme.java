package dev.tufa.execution.aggregate;

import static dev.tufa.execution.codegen.Syntax.call;
import static dev.tufa.execution.codegen.Syntax.longLiteral;
import static dev.tufa.execution.codegen.Syntax.not;

import dev.tufa.execution.codegen.Column;
import dev.tufa.execution.codegen.Value;
import dev.tufa.spi.data.Layout;
import dev.tufa.spi.data.Vector;
import dev.tufa.spi.rex.BoxedValues;
import java.util.List;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;

/**
 * The least or greatest long or double. The word holds it in a form whose unsigned order is the wanted one, so that a
 * state of zero loses to every value.
 */
public record Extreme(int column, boolean greatest, int filter) implements Measure {
    @Override
    public int words() {
        return 1;
    }

    @Override
    public void writeUpdate(StateWriter state, List<Column> row) {
        Value value = row.get(column).read(state.block());
        Expression ordered =
                value.layout() == Layout.DOUBLE ? call(BoxedValues.class, "orderedBits", value.bits()) : value.stored();
        Expression rank = Expressions.exclusiveOr(ordered, longLiteral(greatest ? 0 : -1));
        state.block()
                .when(
                        not(value.isNull()),
                        () -> state.block().assign(state.word(0), call(Extreme.class, "better", state.word(0), rank)));
    }

    public static long better(long word, long rank) {
        return Math.max(word ^ Long.MIN_VALUE, rank) ^ Long.MIN_VALUE;
    }

    @Override
    public void merge(Place place, GroupTable into, int intoGroup, GroupTable from, int fromGroup) {
        int target = into.word(intoGroup, place);
        into.words[target] = better(into.words[target], from.words[from.word(fromGroup, place)] ^ Long.MIN_VALUE);
    }

    void read(Place place, GroupTable table, int group, Vector target, int row) {
        long ordered = table.words[table.word(group, place)] ^ (greatest ? Long.MIN_VALUE : Long.MAX_VALUE);
        if (target.layout == Layout.DOUBLE) {
            target.doubles[row] = BoxedValues.fromOrderedBits(ordered);
        } else {
            target.longs[row] = ordered;
        }
    }
}
