package dev.tufa.sql.translate;

import com.google.common.primitives.Ints;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import dev.tufa.sql.Limits;
import dev.tufa.sql.tree.Select;
import dev.tufa.sql.tree.Syntax;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlUnknownLiteral;
import org.apache.calcite.sql.SqlUtil;
import org.jspecify.annotations.Nullable;

/** A select list with its stars expanded, whose items other clauses can refer to by name or position. */
final class SelectList {
    /** @param column what the item reads, if it came from a star */
    record Item(
            int index, String name, SqlNode node, @Nullable Column column) {
        RexNode translate(Expressions expressions) {
            Expressions plain = expressions.withAliases(null);
            return column != null ? plain.read(column, node) : plain.translate(node);
        }
    }

    private final Expressions expressions;
    private final List<Item> items = new ArrayList<>();
    private @Nullable NameIndex<Item> byName;

    SelectList(Expressions expressions, Select select, List<Column> allColumns) {
        this.expressions = expressions;
        for (SqlNode node : select.getSelectList()) {
            if (node instanceof SqlIdentifier star && star.isStar()) {
                if (star.names.size() == 1 && select.getFrom() == null) {
                    throw expressions
                            .translation()
                            .error(star, SqlState.SYNTAX_ERROR, "SELECT * with no tables specified is not valid");
                }
                for (Column column : star.names.size() == 1 ? allColumns : columnsOf(star)) {
                    items.add(new Item(items.size(), column.name(), star, column));
                }
            } else {
                items.add(new Item(items.size(), ColumnNames.of(node), SqlUtil.stripAs(node), null));
            }
            if (items.size() > Limits.COLUMNS) {
                throw expressions.translation().located(Limits.tooManyColumns(), node);
            }
        }
    }

    private List<Column> columnsOf(SqlIdentifier star) {
        Translation translation = expressions.translation();
        return translation
                .at(star, () -> translation.validator.qualifier(expressions.scope(), star))
                .columns();
    }

    List<Item> items() {
        return items;
    }

    List<String> names() {
        return items.stream().map(Item::name).toList();
    }

    /** The item of this name. Several may have it if they are the same expression. */
    @Nullable
    Item find(SqlIdentifier id) {
        String name = id.getSimple();
        if (byName == null) {
            byName = new NameIndex<>(items, Item::name);
        }
        List<Item> found = byName.findBest(name, id.isComponentQuoted(0));
        if (found.size() > 1
                && found.stream()
                                .map(item -> item.translate(expressions))
                                .distinct()
                                .count()
                        > 1) {
            throw expressions.translation().error(id, SqlState.AMBIGUOUS_COLUMN, "\"" + name + "\" is ambiguous");
        }
        return found.isEmpty() ? null : found.get(0);
    }

    /** The item that a constant in GROUP BY or ORDER BY stands for; null if the node is no constant. */
    @Nullable
    Item atPosition(SqlNode node, String clause) {
        if (!(node instanceof SqlLiteral)) {
            return null;
        }
        Integer position = Syntax.isNumber(node) ? Ints.tryParse(((SqlUnknownLiteral) node).getValue()) : null;
        if (position == null || position < 1 || position > items.size()) {
            TufaException error = position == null
                    ? new TufaException(SqlState.SYNTAX_ERROR, "non-integer constant in " + clause)
                    : new TufaException(
                            SqlState.INVALID_COLUMN_REFERENCE,
                            clause + " position " + position + " is not in select list");
            throw expressions.translation().located(error, node);
        }
        return items.get(position - 1);
    }
}
