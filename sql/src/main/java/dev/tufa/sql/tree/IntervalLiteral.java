package dev.tufa.sql.tree;

import java.util.List;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** {@code INTERVAL 'text' [unit [TO unit]]}, with units in lower case. */
public final class IntervalLiteral extends SqlBasicCall {
    private final String text;
    private final @Nullable String fromUnit;
    private final @Nullable String toUnit;

    public IntervalLiteral(String text, @Nullable String fromUnit, @Nullable String toUnit, SqlParserPos pos) {
        super(SqlStdOperatorTable.INTERVAL, List.of(), pos);
        this.text = text;
        this.fromUnit = fromUnit;
        this.toUnit = toUnit;
    }

    public String text() {
        return text;
    }

    public @Nullable String fromUnit() {
        return fromUnit;
    }

    public @Nullable String toUnit() {
        return toUnit;
    }
}
