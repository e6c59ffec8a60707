package dev.tufa.rules.rewrite.convert;

import dev.tufa.rules.rewrite.scalar.Column;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/** A Calcite plan, and the column that each of its fields holds. A field that nothing reads may hold none. */
final class Exported {
    final RelNode rel;
    final List<Column> row;

    Exported(RelNode rel, List<Column> row) {
        this.rel = rel;
        this.row = row;
    }

    /** A reference to each column, with its exact type, as if the fields began at an offset. */
    Map<Column, RexNode> references(int offset) {
        List<RelDataTypeField> fields = rel.getRowType().getFieldList();
        Map<Column, RexNode> references = new HashMap<>();
        for (int i = 0; i < row.size(); i++) {
            references.put(row.get(i), new RexInputRef(offset + i, fields.get(i).getType()));
        }
        return references;
    }
}
