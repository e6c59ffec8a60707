package dev.tufa.sql.tree;

import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** {@code CAST}, {@code ::}, or a literal with a type name in front. */
public final class Cast extends SqlBasicCall {
    private final RelDataType type;

    public Cast(SqlNode operand, RelDataType type, SqlParserPos pos) {
        super(SqlStdOperatorTable.CAST, List.of(operand), pos);
        this.type = type;
    }

    public RelDataType type() {
        return type;
    }
}
