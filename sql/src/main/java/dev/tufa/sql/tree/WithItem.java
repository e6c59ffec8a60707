package dev.tufa.sql.tree;

import dev.tufa.spi.rel.CommonTable.Materialization;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** One query of a WITH clause. It is marked recursive only if it is a union of two parts, a seed and a step. */
public final class WithItem extends SqlWithItem {
    private final Materialization materialization;

    private WithItem(
            SqlIdentifier name,
            @Nullable SqlNodeList columns,
            SqlNode query,
            boolean recursive,
            Materialization materialization) {
        super(
                name.getParserPosition(),
                name,
                columns,
                query,
                SqlLiteral.createBoolean(recursive, name.getParserPosition()));
        this.materialization = materialization;
    }

    public static WithItem of(
            SqlIdentifier name,
            @Nullable SqlNodeList columns,
            SqlNode query,
            boolean mayRecur,
            Materialization materialization) {
        boolean recursive = mayRecur && query.getKind() == SqlKind.UNION;
        return new WithItem(
                name, columns, recursive ? seedAndStep((SqlCall) query) : query, recursive, materialization);
    }

    private static SqlNode seedAndStep(SqlCall union) {
        List<SqlNode> branches = union.getOperandList();
        if (branches.size() == 2) {
            return union;
        }
        SqlNode seed = Syntax.call(union.getOperator(), union.getParserPosition(), Util.skipLast(branches));
        return Syntax.call(union.getOperator(), union.getParserPosition(), seed, Util.last(branches));
    }

    public Materialization materialization() {
        return materialization;
    }
}
