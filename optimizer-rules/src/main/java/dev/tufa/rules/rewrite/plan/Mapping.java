package dev.tufa.rules.rewrite.plan;

import dev.tufa.rules.rewrite.scalar.Column;
import java.util.List;
import org.apache.calcite.rex.RexNode;

/** Says how to change a node's own columns and expressions when it is copied. */
public interface Mapping {
    Mapping IDENTITY = expression -> expression;

    RexNode expression(RexNode expression);

    /** The new identity of a column that the node defines or groups by. */
    default Column column(Column column) {
        return column;
    }

    default List<RexNode> expressions(List<RexNode> expressions) {
        return this == IDENTITY
                ? expressions
                : expressions.stream().map(this::expression).toList();
    }

    default List<List<RexNode>> rows(List<List<RexNode>> rows) {
        return rows.stream().map(this::expressions).toList();
    }

    default List<Column> columns(List<Column> columns) {
        return this == IDENTITY ? columns : columns.stream().map(this::column).toList();
    }

    default List<Ordering> orderings(List<Ordering> orderings) {
        return orderings.stream()
                .map(each -> new Ordering(expression(each.key()), each.direction(), each.nulls()))
                .toList();
    }
}
