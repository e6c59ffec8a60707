package dev.tufa.rules.rewrite.convert;

import static java.util.Objects.requireNonNull;

import dev.tufa.rules.rewrite.scalar.Column;
import dev.tufa.rules.rewrite.scalar.Expressions;
import dev.tufa.rules.rewrite.scalar.Nulls;
import dev.tufa.spi.rel.FieldNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;

/** Writes expressions with positions in place of columns, and with the nullability that follows from their inputs'. */
final class ExpressionExporter {
    private final Expressions rex;

    /** The field of a correlation variable that stands for each column of an enclosing apply's left input. */
    private final Map<Column, RexNode> correlated = new HashMap<>();

    ExpressionExporter(Expressions rex) {
        this.rex = rex;
    }

    void correlate(Column column, RexNode access) {
        correlated.put(column, access);
    }

    RexNode export(RexNode expression, Map<Column, RexNode> references) {
        if (expression instanceof Column column) {
            RexNode reference = references.get(column);
            return reference != null
                    ? reference
                    : requireNonNull(correlated.get(column), () -> "no input supplies " + column.label());
        }
        if (!(expression instanceof RexCall call)) {
            return expression;
        }
        List<RexNode> operands = export(call.operands, references);
        boolean notNull =
                Nulls.never(call, operands, operand -> !operand.getType().isNullable());
        return call.clone(rex.withNullability(call.getType(), !notNull), operands);
    }

    List<RexNode> export(List<? extends RexNode> expressions, Map<Column, RexNode> references) {
        List<RexNode> exported = new ArrayList<>(expressions.size());
        for (RexNode expression : expressions) {
            exported.add(export(expression, references));
        }
        return exported;
    }

    /** Picks and computes fields. Returns the input itself if that would change nothing. */
    RelNode project(Exported input, List<? extends RexNode> values, List<String> names) {
        if (values.equals(input.row)) {
            return input.rel;
        }
        return project(input.rel, export(values, input.references(0)), names);
    }

    static RelNode project(RelNode input, List<RexNode> fields, List<String> names) {
        RelOptCluster cluster = input.getCluster();
        RelDataType type = rowType(cluster, RexUtil.types(fields), names);
        return new LogicalProject(
                cluster, cluster.traitSetOf(Convention.NONE), List.of(), input, fields, type, Set.of());
    }

    static RelDataType rowType(RelOptCluster cluster, List<RelDataType> types, List<String> names) {
        return cluster.getTypeFactory().createStructType(types, FieldNames.distinct(names));
    }

    static List<String> names(List<? extends RexNode> values) {
        return values.stream()
                .map(value -> value instanceof Column column ? column.label() : "$value")
                .toList();
    }
}
