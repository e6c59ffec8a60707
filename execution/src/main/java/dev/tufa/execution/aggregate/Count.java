package dev.tufa.execution.aggregate;

import static dev.tufa.execution.codegen.Syntax.TRUE;
import static dev.tufa.execution.codegen.Syntax.and;
import static dev.tufa.execution.codegen.Syntax.not;

import dev.tufa.execution.codegen.Column;
import java.util.List;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;

/** The number of rows in which none of some columns is null. */
record Count(List<Integer> columns, int filter) implements Measure {
    @Override
    public int words() {
        return 1;
    }

    @Override
    public void writeUpdate(StateWriter state, List<Column> row) {
        Expression present = TRUE;
        for (int column : columns) {
            present = and(present, not(row.get(column).read(state.block()).isNull()));
        }
        state.block().when(present, () -> state.block().add(Expressions.postIncrementAssign(state.word(0))));
    }

    @Override
    public void merge(Place place, GroupTable into, int intoGroup, GroupTable from, int fromGroup) {
        into.words[into.word(intoGroup, place)] += from.words[from.word(fromGroup, place)];
    }
}
