package dev.tufa.sql.translate;

import com.google.common.collect.ImmutableList;
import dev.tufa.functions.Calls;
import dev.tufa.functions.Coercions;
import dev.tufa.spi.SqlState;
import dev.tufa.sql.Limits;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;

/** Translates VALUES, a column at a time. */
final class ValuesList {
    /** Up to this many computed rows are a union, which the optimizer sees through. More are unnested from arrays. */
    private static final int LONGEST_UNION = 16;

    private final Translation translation;
    private final Expressions expressions;
    private final List<SqlCall> rows;
    private final List<RelDataType> types = new ArrayList<>();
    private final List<List<RexNode>> columns = new ArrayList<>();

    ValuesList(Translation translation, SqlCall values) {
        this.translation = translation;
        this.expressions = new Expressions(
                translation, new Frame(translation), translation.validator.getJoinScope(values), Clause.VALUES);
        this.rows = values.getOperandList().stream().map(SqlCall.class::cast).toList();
        for (SqlCall row : rows) {
            if (row.operandCount() != width()) {
                throw translation.error(row, SqlState.SYNTAX_ERROR, "VALUES lists must all be the same length");
            }
        }
        if (width() > Limits.COLUMNS) {
            throw Limits.tooManyColumns();
        }
    }

    int width() {
        return rows.get(0).operandCount();
    }

    /** Each column takes its values' common type. */
    Relation translate() {
        for (int i = 0; i < width(); i++) {
            List<RexNode> values = Coercions.unify("VALUES", expressions.translateAll(cells(i)));
            addColumn(values.get(0).getType(), new ArrayList<>(values));
        }
        return build();
    }

    /** Adds the next column, whose cells the caller converts to its type. */
    void addColumn(RelDataType type, BiFunction<Expressions, SqlNode, RexNode> convert) {
        List<RexNode> values = new ArrayList<>();
        for (SqlNode cell : cells(columns.size())) {
            values.add(translation.at(cell, () -> convert.apply(expressions, cell)));
        }
        addColumn(type, values);
    }

    private void addColumn(RelDataType type, List<RexNode> values) {
        values.replaceAll(Evaluation::folded);
        types.add(Logic.nullableIfAny(type, values));
        columns.add(values);
    }

    private List<SqlNode> cells(int column) {
        return rows.stream().<SqlNode>map(row -> row.operand(column)).toList();
    }

    Relation build() {
        List<String> names =
                IntStream.rangeClosed(1, width()).mapToObj(i -> "column" + i).toList();
        return new Relation(width() == 0 ? translation.nodes.oneRow() : plan(names), names);
    }

    private RelNode plan(List<String> names) {
        Nodes nodes = translation.nodes;
        if (columns.stream().flatMap(List::stream).allMatch(RexLiteral.class::isInstance)) {
            List<ImmutableList<RexLiteral>> tuples = new ArrayList<>();
            for (int i = 0; i < rows.size(); i++) {
                tuples.add(row(i).stream().map(RexLiteral.class::cast).collect(ImmutableList.toImmutableList()));
            }
            return nodes.values(Nodes.rowType(names, types), tuples);
        }
        if (rows.size() > LONGEST_UNION && types.stream().allMatch(type -> type.getComponentType() == null)) {
            List<RexNode> unnested = columns.stream()
                    .map(column -> Calls.function("unnest", List.of(Calls.function("array", column))))
                    .toList();
            unnested.forEach(nodes::noteCall);
            return nodes.project(nodes.oneRow(), unnested, names);
        }
        List<RelNode> branches = IntStream.range(0, rows.size())
                .mapToObj(i -> nodes.project(nodes.oneRow(), row(i), names))
                .toList();
        return branches.size() == 1 ? branches.get(0) : LogicalUnion.create(branches, true);
    }

    private List<RexNode> row(int index) {
        return columns.stream().map(column -> column.get(index)).toList();
    }
}
