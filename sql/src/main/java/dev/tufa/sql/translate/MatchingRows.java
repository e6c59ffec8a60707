package dev.tufa.sql.translate;

import dev.tufa.functions.Constants;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlNode;

/** Finds the rows that the WHERE of an UPDATE or DELETE chooses, while keeping every row of its table once. */
record MatchingRows(FromClause from, SqlNode where) {
    /** The frame's row, then a column that is true where the row is chosen. */
    RelNode mark(SqlNode tables) {
        if (!(tables instanceof SqlJoin join)) {
            RelNode table = from.translate(tables).plan();
            return withColumn(table, condition(0));
        }
        RelNode table = from.translate(join.getLeft()).plan();
        Frame frame = from.frame();
        int start = frame.width();
        Variable variable = new Variable(from.translation().cluster, Clause.WHERE, 0, start);
        RelNode matches = frame.within(
                variable, () -> nodes().filter(from.translate(join.getRight()).plan(), condition(start)));
        // As in PostgreSQL, any one of several matching rows supplies the new values.
        RelNode match = nodes().sort(matches, RelCollations.EMPTY, null, Constants.integer(1));
        frame.makeNullable(start, frame.width());
        return nodes().lateral(table, withColumn(match, Constants.bool(true)), JoinRelType.LEFT, variable);
    }

    private RexNode condition(int start) {
        return new Expressions(from.translation(), from.frame(), from.scope(), Clause.WHERE, start, null)
                .condition(where, "WHERE");
    }

    private RelNode withColumn(RelNode input, RexNode value) {
        List<RexNode> columns = Nodes.columns(input, 0, Nodes.width(input));
        List<String> names = new ArrayList<>(input.getRowType().getFieldNames());
        columns.add(value);
        names.add("matched");
        return nodes().project(input, columns, names);
    }

    private Nodes nodes() {
        return from.translation().nodes;
    }
}
