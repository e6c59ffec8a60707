package dev.tufa.sql.translate;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelFieldCollation.Direction;
import org.apache.calcite.rel.RelFieldCollation.NullDirection;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/** One item of an ORDER BY. Unless told otherwise, NULL sorts as the largest value. */
record SortKey(RexNode value, boolean descending, boolean nullsFirst) {
    static List<SortKey> translate(List<SqlNode> items, Function<SqlNode, RexNode> translateValue) {
        List<SortKey> keys = new ArrayList<>();
        for (SqlNode item : items) {
            SqlKind nulls = item.getKind();
            boolean explicitNulls = nulls == SqlKind.NULLS_FIRST || nulls == SqlKind.NULLS_LAST;
            SqlNode directed = explicitNulls ? ((SqlCall) item).operand(0) : item;
            boolean descending = directed.getKind() == SqlKind.DESCENDING;
            boolean nullsFirst = explicitNulls ? nulls == SqlKind.NULLS_FIRST : descending;
            for (SqlNode field : Comparisons.fieldsOf(descending ? ((SqlCall) directed).operand(0) : directed)) {
                keys.add(new SortKey(translateValue.apply(field), descending, nullsFirst));
            }
        }
        return keys;
    }

    /** The order over the columns that hold the keys' values. A repeated key cannot change it, and is left out. */
    static RelCollation collation(List<SortKey> keys, ToIntFunction<RexNode> columnOf) {
        List<RelFieldCollation> fields = new ArrayList<>();
        BitSet seen = new BitSet();
        for (SortKey key : keys) {
            int column = columnOf.applyAsInt(key.value);
            if (!seen.get(column)) {
                seen.set(column);
                fields.add(new RelFieldCollation(
                        column,
                        key.descending ? Direction.DESCENDING : Direction.ASCENDING,
                        key.nullsFirst ? NullDirection.FIRST : NullDirection.LAST));
            }
        }
        return RelCollations.of(fields);
    }

    RexFieldCollation inWindow() {
        SqlKind nulls = nullsFirst ? SqlKind.NULLS_FIRST : SqlKind.NULLS_LAST;
        return new RexFieldCollation(value, descending ? Set.of(SqlKind.DESCENDING, nulls) : Set.of(nulls));
    }

    SortKey on(RexNode other) {
        return new SortKey(other, descending, nullsFirst);
    }
}
