package dev.tufa.sql.tree;

import java.util.List;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.parser.SqlParserPos;

/** An operator with ANY or ALL. The second operand is a subquery or an array. */
public final class Quantified extends SqlBasicCall {
    private static final SqlOperator OPERATOR = new SqlSpecialOperator("QUANTIFIED", SqlKind.SOME);

    private final String symbol;
    private final boolean all;

    public Quantified(String symbol, boolean all, SqlNode operand, SqlNode values, SqlParserPos pos) {
        super(OPERATOR, List.of(operand, values), pos);
        this.symbol = symbol;
        this.all = all;
    }

    public String symbol() {
        return symbol;
    }

    public boolean all() {
        return all;
    }
}
