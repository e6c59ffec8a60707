package dev.tufa.sql.tree;

import java.util.List;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** A call by name, of a scalar, set-returning, aggregate or window function. Its operands are the arguments. */
public final class FunctionCall extends SqlBasicCall {
    private static final SqlOperator OPERATOR = new SqlSpecialOperator("FUNCTION", SqlKind.OTHER_FUNCTION);

    /**
     * The parts that only aggregate and window calls may have.
     *
     * @param over a window's name or its specification
     */
    public record Clauses(
            boolean star,
            boolean distinct,

            SqlNodeList orderBy,
            SqlNodeList withinGroup,
            @Nullable SqlNode filter,
            @Nullable SqlNode over) {
        public static final Clauses NONE = new Clauses(false, false, SqlNodeList.EMPTY, SqlNodeList.EMPTY, null, null);
    }

    private final String name;
    private final Clauses clauses;

    public FunctionCall(String name, List<SqlNode> arguments, Clauses clauses, SqlParserPos pos) {
        super(OPERATOR, arguments, pos);
        this.name = name;
        this.clauses = clauses;
    }

    public String name() {
        return name;
    }

    public Clauses clauses() {
        return clauses;
    }
}
