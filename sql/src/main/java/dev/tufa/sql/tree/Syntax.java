package dev.tufa.sql.tree;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlUnknownLiteral;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Builds and recognizes expression nodes. Numbers and strings keep their text until their context gives them a type. */
public final class Syntax {
    public static final String IS_DISTINCT = "is distinct from";
    public static final String NOT_DISTINCT = "is not distinct from";

    private static final String NUMBER = "number";
    private static final String STRING = "string";

    private Syntax() {}

    public static SqlCall call(SqlOperator operator, SqlParserPos pos, SqlNode... operands) {
        return call(operator, pos, List.of(operands));
    }

    public static SqlCall call(SqlOperator operator, SqlParserPos pos, List<SqlNode> operands) {
        return new SqlBasicCall(operator, operands, pos);
    }

    public static SqlCall function(String name, SqlParserPos pos, SqlNode... arguments) {
        return function(name, pos, List.of(arguments));
    }

    public static SqlCall function(String name, SqlParserPos pos, List<SqlNode> arguments) {
        return new FunctionCall(name, arguments, FunctionCall.Clauses.NONE, pos);
    }

    public static SqlNode number(String digits, SqlParserPos pos) {
        return SqlLiteral.createUnknown(NUMBER, digits, pos);
    }

    public static boolean isNumber(SqlNode node) {
        return node instanceof SqlUnknownLiteral literal && literal.tag.equals(NUMBER);
    }

    public static SqlNode string(String value, SqlParserPos pos) {
        return SqlLiteral.createUnknown(STRING, value, pos);
    }

    public static SqlNode negated(boolean negate, SqlNode operand, SqlParserPos pos) {
        return negate ? call(SqlStdOperatorTable.NOT, pos, operand) : operand;
    }

    /** A minus sign joins its number, so that the smallest INTEGER is an INTEGER. */
    public static SqlNode signed(String sign, SqlNode operand, SqlParserPos pos) {
        if (sign.equals("-") && isNumber(operand)) {
            String digits = ((SqlUnknownLiteral) operand).getValue();
            return number(digits.startsWith("-") ? digits.substring(1) : "-" + digits, pos);
        }
        return new OperatorCall(sign, pos, operand);
    }

    /** IN with a subquery is {@code = ANY}; with a list, it is a call on the operand and then the values. */
    public static SqlNode in(SqlNode operand, List<SqlNode> values, SqlParserPos pos) {
        if (values.size() == 1 && values.get(0).getKind() == SqlKind.SCALAR_QUERY) {
            return new Quantified("=", false, operand, values.get(0), pos);
        }
        List<SqlNode> operands = new ArrayList<>(values);
        operands.add(0, operand);
        return call(SqlStdOperatorTable.IN, pos, operands);
    }
}
