package dev.tufa.sql.parse;

import dev.tufa.sql.tree.Syntax;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Util;

/**
 * Builds the tree of a chain of set operations. INTERSECT binds more tightly than the others, and a run of like unions
 * becomes one call, so that a thousand branches are not a thousand levels.
 */
public final class SetOperationChain {
    private final List<SqlNode> terms = new ArrayList<>();
    private final List<SqlOperator> operators = new ArrayList<>();

    public SetOperationChain(SqlNode first) {
        terms.add(first);
    }

    /** Adds a term, and returns whether that makes the tree deeper. */
    public boolean add(SqlOperator operator, SqlNode term) {
        if (operator.kind == SqlKind.INTERSECT) {
            terms.add(call(operator, List.of(terms.remove(terms.size() - 1), term)));
            return true;
        }
        operators.add(operator);
        terms.add(term);
        return !continuesRun(operators.size() - 1);
    }

    public SqlNode build() {
        List<SqlNode> run = new ArrayList<>(terms.subList(0, 1));
        for (int i = 0; i < operators.size(); i++) {
            run.add(terms.get(i + 1));
            if (i + 1 == operators.size() || !continuesRun(i + 1)) {
                run = new ArrayList<>(List.of(call(operators.get(i), run)));
            }
        }
        return run.get(0);
    }

    private boolean continuesRun(int i) {
        return i > 0 && operators.get(i).kind == SqlKind.UNION && operators.get(i) == operators.get(i - 1);
    }

    private static SqlNode call(SqlOperator operator, List<SqlNode> operands) {
        SqlParserPos pos =
                operands.get(0).getParserPosition().plus(Util.last(operands).getParserPosition());
        return Syntax.call(operator, pos, operands);
    }
}
