package dev.tufa.sql.translate;

import static java.util.Objects.requireNonNull;

import dev.tufa.functions.Coercions;
import dev.tufa.functions.Constants;
import dev.tufa.functions.Types;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import dev.tufa.sql.Catalog;
import dev.tufa.sql.Name;
import dev.tufa.sql.tree.Select;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.jspecify.annotations.Nullable;

/** Computes the rows that an INSERT, UPDATE or DELETE writes, in the order and types of its table's columns. */
final class TargetTable {
    private final Translation translation;
    private final Catalog.Table table;
    private final RelDataType rowType;

    /** The positions of the columns that the statement names. */
    private final Numbering<Integer> targets = new Numbering<>();

    TargetTable(Translation translation, Name name, List<Name> columns) {
        this.translation = translation;
        if (!(translation.find(name.identifier()) instanceof Catalog.Table found)) {
            throw name.error(SqlState.WRONG_OBJECT_TYPE, "\"" + name + "\" is a view, and cannot be changed");
        }
        this.table = found;
        this.rowType = found.data().getRowType(Types.FACTORY);
        List<String> names = List.copyOf(rowType.getFieldNames());
        for (Name column : columns) {
            int position = column.positionIn(names, table.name());
            if (targets.contains(position)) {
                throw column.error(SqlState.DUPLICATE_COLUMN, "column \"" + column + "\" specified more than once");
            }
            targets.add(position);
        }
    }

    Relation insert(SqlNode source) {
        Relation rows =
                source.getKind() == SqlKind.VALUES ? insertedValues((SqlCall) source) : translation.query(source);
        matchTargets(rows.width(), source);
        List<RexNode> columns = new ArrayList<>();
        for (RelDataTypeField field : rowType.getFieldList()) {
            int given = targets.indexOf(field.getIndex());
            columns.add(translation.at(
                    source, () -> given < 0 ? defaultOf(field) : assigned(rows.convertible(given), field)));
        }
        return new Relation(
                translation.nodes.project(rows.plan(), columns, rowType.getFieldNames()), rowType.getFieldNames());
    }

    /** Each value is converted straight to its column's type, so the rows need no type in common. */
    private Relation insertedValues(SqlCall source) {
        ValuesList values = new ValuesList(translation, source);
        matchTargets(values.width(), source);
        for (int target : targets.list()) {
            RelDataTypeField field = rowType.getFieldList().get(target);
            values.addColumn(field.getType(), (expressions, cell) -> newValue(expressions, cell, field));
        }
        return values.build();
    }

    /** Without a list of columns, values go to the table's first columns. */
    private void matchTargets(int valueCount, SqlNode source) {
        if (targets.size() == 0) {
            IntStream.range(0, Math.min(valueCount, rowType.getFieldCount())).forEach(targets::add);
        }
        if (valueCount != targets.size()) {
            String problem =
                    valueCount > targets.size() ? "expressions than target columns" : "target columns than expressions";
            throw translation.error(source, SqlState.SYNTAX_ERROR, "INSERT has more " + problem);
        }
    }

    /** Gives every row of the table as it will be, and last whether it matched; see {@link Select#changes}. */
    Relation change(SqlNode tree) {
        Select select = (Select) tree;
        Frame frame = new Frame(translation);
        SqlValidatorScope scope = translation.validator.getWhereScope(select);
        List<SqlNode> items = select.getSelectList();
        RelNode marked = new MatchingRows(new FromClause(translation, frame, scope), items.get(0))
                .mark(requireNonNull(select.getFrom()));
        RexNode matched = Logic.test(SqlStdOperatorTable.IS_TRUE, RexInputRef.of(frame.width(), marked.getRowType()));

        Expressions expressions = new Expressions(translation, frame, scope, Clause.UPDATE);
        List<RexNode> changed = Nodes.columns(marked, 0, rowType.getFieldCount());
        List<String> names = new ArrayList<>(rowType.getFieldNames());
        changed.add(matched);
        names.add("matched");
        for (int i = 0; i < targets.size(); i++) {
            RelDataTypeField field = rowType.getFieldList().get(targets.list().get(i));
            SqlNode node = items.get(i + 1);
            RexNode value = translation.at(node, () -> newValue(expressions, node, field));
            changed.set(
                    field.getIndex(), Logic.choice(List.of(matched), List.of(value, changed.get(field.getIndex()))));
        }
        return new Relation(translation.nodes.project(marked, changed, names), names);
    }

    private RexNode newValue(Expressions expressions, SqlNode node, RelDataTypeField field) {
        return node.getKind() == SqlKind.DEFAULT ? defaultOf(field) : assigned(expressions.translate(node), field);
    }

    private RexNode defaultOf(RelDataTypeField field) {
        return defaultValue(
                translation, field.getName(), field.getType(), table.defaults().get(field.getIndex()));
    }

    static RexNode defaultValue(Translation translation, String column, RelDataType type, @Nullable String sql) {
        if (sql == null) {
            return Coercions.assignment(Constants.unknown(null), type);
        }
        return translation.stored("the default of column \"" + column + "\"", "SELECT " + sql, tree -> {
            Expressions expressions = new Expressions(
                    translation, new Frame(translation), translation.validator.getEmptyScope(), Clause.DEFAULT);
            return assigned(
                    expressions.translate(((Select) tree).getSelectList().get(0)), column, type);
        });
    }

    private static RexNode assigned(RexNode value, RelDataTypeField field) {
        return assigned(value, field.getName(), field.getType());
    }

    private static RexNode assigned(RexNode value, String column, RelDataType type) {
        if (!Coercions.canAssign(value.getType(), type)) {
            throw new TufaException(
                    SqlState.DATATYPE_MISMATCH,
                    "column \"%s\" is of type %s but expression is of type %s"
                            .formatted(column, Types.name(type), Types.name(value.getType())));
        }
        return Coercions.assignment(value, type);
    }
}
