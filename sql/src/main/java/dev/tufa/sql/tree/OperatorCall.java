package dev.tufa.sql.tree;

import java.util.List;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.parser.SqlParserPos;

/** A prefix or infix operator, known only by its symbol until its operands have types. */
public final class OperatorCall extends SqlBasicCall {
    private static final SqlOperator OPERATOR = new SqlSpecialOperator("OPERATOR", SqlKind.OTHER);

    private final String symbol;

    public OperatorCall(String symbol, SqlParserPos pos, SqlNode... operands) {
        super(OPERATOR, List.of(operands), pos);
        this.symbol = symbol;
    }

    public String symbol() {
        return symbol;
    }
}
