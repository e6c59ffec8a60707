package dev.tufa.sql.tree;

import dev.tufa.functions.Windows.Unit;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** A window specification, whose frame may also be counted in groups of peers. Both bounds are given, or neither. */
public final class Window extends SqlWindow {
    private final Unit unit;

    public Window(
            SqlParserPos pos,
            @Nullable SqlIdentifier base,
            SqlNodeList partition,
            SqlNodeList order,
            Unit unit,
            @Nullable SqlNode lower,
            @Nullable SqlNode upper,
            SqlLiteral exclusion) {
        super(
                pos,
                null,
                base,
                partition,
                order,
                SqlLiteral.createBoolean(unit == Unit.ROWS, pos),
                lower,
                upper,
                null,
                exclusion);
        this.unit = unit;
    }

    public Unit unit() {
        return unit;
    }
}
