package dev.tufa.rules.rewrite.scalar;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Numbers one statement's columns, and finds and replaces them in expressions. */
public final class Columns {
    private final RelDataTypeFactory types;
    private final List<Column> all = new ArrayList<>();

    public Columns(RelDataTypeFactory types) {
        this.types = types;
    }

    public Column create(String label, RelDataType type, Column.@Nullable Origin origin) {
        RelDataType nullable = type.isNullable() ? type : types.createTypeWithNullability(type, true);
        Column column = new Column(all.size(), label, nullable, origin);
        all.add(column);
        return column;
    }

    public Column create(String label, RelDataType type) {
        return create(label, type, null);
    }

    /** A column that is to hold an expression's values. */
    public Column computed(String label, RexNode expression) {
        return create(label, expression.getType(), new Column.Computed(expression));
    }

    /** A column that is to hold the same values as another. */
    public Column copy(Column column) {
        return create(column.label(), column.getType(), column.origin());
    }

    public List<Column> copies(List<Column> columns) {
        return columns.stream().map(this::copy).toList();
    }

    public List<Column> in(ImmutableBitSet ids) {
        List<Column> columns = new ArrayList<>();
        ids.forEachInt(id -> columns.add(all.get(id)));
        return columns;
    }

    public static ImmutableBitSet of(RexNode expression) {
        return of(List.of(expression));
    }

    /** The ids of the columns that some expressions read. */
    public static ImmutableBitSet of(Collection<? extends RexNode> expressions) {
        ImmutableBitSet.Builder ids = ImmutableBitSet.builder();
        for (RexNode expression : expressions) {
            collect(expression, ids);
        }
        return ids.build();
    }

    private static void collect(RexNode expression, ImmutableBitSet.Builder ids) {
        if (expression instanceof Column column) {
            ids.set(column.id());
        } else if (expression instanceof RexCall call) {
            for (RexNode operand : call.operands) {
                collect(operand, ids);
            }
        }
    }

    public static boolean anyIn(RexNode expression, ImmutableBitSet ids) {
        return any(expression, column -> ids.get(column.id()));
    }

    public static boolean allIn(RexNode expression, ImmutableBitSet ids) {
        return !any(expression, column -> !ids.get(column.id()));
    }

    public static boolean noneIn(RexNode expression) {
        return !any(expression, column -> true);
    }

    public static boolean any(RexNode expression, Predicate<Column> test) {
        if (expression instanceof RexCall call) {
            for (RexNode operand : call.operands) {
                if (any(operand, test)) {
                    return true;
                }
            }
        }
        return expression instanceof Column column && test.test(column);
    }

    /** Replaces the columns that are keys of the map; returns the same object if there are none. */
    public static RexNode replace(RexNode expression, Map<Column, ? extends RexNode> replacements) {
        if (expression instanceof Column column) {
            RexNode replacement = replacements.get(column);
            return replacement == null ? column : replacement;
        }
        return expression instanceof RexCall call && !replacements.isEmpty()
                ? Expressions.mapOperands(call, operand -> replace(operand, replacements))
                : expression;
    }

    public static List<RexNode> replace(
            List<? extends RexNode> expressions, Map<Column, ? extends RexNode> replacements) {
        return expressions.stream().map(each -> replace(each, replacements)).toList();
    }

    public static <T extends RexNode> Map<Column, T> pair(List<Column> columns, List<T> values) {
        Map<Column, T> pairs = new LinkedHashMap<>();
        for (int i = 0; i < columns.size(); i++) {
            pairs.put(columns.get(i), values.get(i));
        }
        return pairs;
    }
}
