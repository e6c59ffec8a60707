package dev.tufa.rules.rewrite;

import com.google.common.collect.Sets;
import dev.tufa.rules.rewrite.scalar.Column;
import dev.tufa.spi.rel.ColumnScan;
import dev.tufa.spi.rel.CommonTable;
import dev.tufa.spi.rel.Expand;
import dev.tufa.spi.rel.RecursiveUnion;
import dev.tufa.spi.rel.Unnest;
import dev.tufa.spi.rel.WorkTableScan;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.core.Window;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Checks that a plan is a valid rewritten plan. It is meant for tests, after each logical phase. */
public final class PlanVerifier {
    private static final List<Class<? extends RelNode>> OPERATORS = List.of(
            ColumnScan.class,
            Values.class,
            Filter.class,
            Project.class,
            Join.class,
            Correlate.class,
            Aggregate.class,
            Expand.class,
            Window.class,
            Sort.class,
            Union.class,
            Unnest.class,
            RecursiveUnion.class,
            WorkTableScan.class,
            CommonTable.class);

    private final RelNode root;
    private final Set<Integer> commonTables = new HashSet<>();

    private PlanVerifier(RelNode root) {
        this.root = root;
    }

    /** Throws {@link IllegalStateException}, naming the fault and showing the plan, if it is not valid. */
    public static void verify(RelNode plan) {
        new PlanVerifier(plan).node(plan, Set.of());
    }

    /** Also checks that the plan has the columns of the one that it was made from, nullability apart. */
    public static void verify(RelNode plan, RelNode original) {
        verify(plan);
        new PlanVerifier(plan).requireSameTypes(plan, plan.getRowType(), original.getRowType());
    }

    private void node(RelNode rel, Set<CorrelationId> variables) {
        require(OPERATORS.stream().anyMatch(operator -> operator.isInstance(rel)), rel, "is not a rewritten operator");
        List<RelDataType> fields = new ArrayList<>();
        for (RelNode input : rel.getInputs()) {
            boolean binds = rel instanceof Correlate correlate && input == correlate.getRight();
            node(input, binds ? Sets.union(variables, rel.getVariablesSet()) : variables);
            fields.addAll(RelOptUtil.getFieldTypeList(input.getRowType()));
        }
        expressionsOf(rel).forEach(expression -> expression(expression, rel, fields, variables));
        if (rel instanceof Aggregate aggregate) {
            require(aggregate.getGroupSets().equals(List.of(aggregate.getGroupSet())), rel, "has grouping sets");
        } else if (rel instanceof Union || rel instanceof RecursiveUnion) {
            require(!(rel instanceof Union union) || union.all, rel, "removes duplicates");
            rel.getInputs().forEach(input -> requireSameTypes(rel, input.getRowType(), rel.getRowType()));
        } else if (rel instanceof CommonTable table
                && commonTables.add(table.definition().id())) {
            node(table.definition().body(), Set.of());
        }
    }

    private static List<? extends RexNode> expressionsOf(RelNode rel) {
        if (rel instanceof Filter filter) {
            return List.of(filter.getCondition());
        } else if (rel instanceof Join join) {
            return List.of(join.getCondition());
        } else if (rel instanceof Project project) {
            return project.getProjects();
        } else if (rel instanceof Expand expand) {
            return expand.projections().stream().flatMap(List::stream).toList();
        } else if (rel instanceof Window window) {
            return window.groups.stream()
                    .flatMap(group -> group.aggCalls.stream())
                    .toList();
        }
        return rel instanceof Unnest unnest ? unnest.calls() : List.of();
    }

    private void expression(RexNode expression, RelNode rel, List<RelDataType> fields, Set<CorrelationId> variables) {
        require(
                !(expression instanceof RexSubQuery || expression instanceof RexOver || expression instanceof Column),
                rel,
                "holds an expression that should have been rewritten");
        if (expression instanceof RexInputRef reference) {
            require(reference.getIndex() < fields.size(), rel, "reads a field that its input lacks");
            require(fields.get(reference.getIndex()).equals(reference.getType()), rel, "mistypes field " + reference);
        } else if (expression instanceof RexFieldAccess access
                && access.getReferenceExpr() instanceof RexCorrelVariable variable) {
            require(variables.contains(variable.id), rel, "reads a correlation variable that nothing sets");
        } else if (expression instanceof RexCall call) {
            call.operands.forEach(operand -> expression(operand, rel, fields, variables));
        }
    }

    private void requireSameTypes(RelNode rel, RelDataType actual, RelDataType expected) {
        RelDataTypeFactory types = rel.getCluster().getTypeFactory();
        boolean same = actual.getFieldCount() == expected.getFieldCount();
        for (int i = 0; same && i < actual.getFieldCount(); i++) {
            same = SqlTypeUtil.equalSansNullability(
                    types,
                    actual.getFieldList().get(i).getType(),
                    expected.getFieldList().get(i).getType());
        }
        if (!same) {
            throw fault(rel, "has row type " + actual + " in place of " + expected);
        }
    }

    private void require(boolean condition, RelNode rel, String fault) {
        if (!condition) {
            throw fault(rel, fault);
        }
    }

    private IllegalStateException fault(RelNode rel, String fault) {
        return new IllegalStateException(rel.getRelTypeName() + " " + fault + " in\n" + RelOptUtil.toString(root));
    }
}
