package dev.tufa.sql.translate;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import dev.tufa.functions.Calls;
import dev.tufa.functions.Constants;
import dev.tufa.functions.Types;
import dev.tufa.spi.rel.FieldNames;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.prepare.RelOptTableImpl;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalCorrelate;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.logical.LogicalTableScan;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.schema.Table;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Builds logical nodes exactly as asked. Calcite's factories would simplify them and consult metadata, both slowly. */
final class Nodes {
    final RelTraitSet traits;

    private final RelOptCluster cluster;
    private final IdentityHashMap<RelNode, CorrelationId> variableOfSubquery = new IdentityHashMap<>();

    /** Most statements hold none of the calls that need a node of their own, and are then never searched for them. */
    private boolean searchForStagedCalls;

    Nodes(RelOptCluster cluster) {
        this.cluster = cluster;
        this.traits = cluster.traitSetOf(Convention.NONE);
    }

    /** A row type whose names are made distinct, as Calcite needs. */
    static RelDataType rowType(List<String> names, List<RelDataType> types) {
        return Types.FACTORY.createStructType(types, FieldNames.distinct(names));
    }

    static List<RexNode> columns(RelNode input, int start, int end) {
        List<RexNode> columns = new ArrayList<>();
        for (int i = start; i < end; i++) {
            columns.add(RexInputRef.of(i, input.getRowType()));
        }
        return columns;
    }

    static int width(RelNode node) {
        return node.getRowType().getFieldCount();
    }

    void noteCorrelated(RelNode subquery, CorrelationId variable) {
        variableOfSubquery.put(subquery, variable);
    }

    @Nullable
    CorrelationId variableOf(RexSubQuery subquery) {
        return variableOfSubquery.get(subquery.rel);
    }

    /** Must be told of each call that {@link Staging} may have to compute apart. */
    void noteCall(RexNode node) {
        searchForStagedCalls |= node instanceof RexCall call
                && (Calls.isSetReturning(call) || !call.getOperator().isDeterministic());
    }

    /** The variables through which the expressions' subqueries read the input row. */
    ImmutableSet<CorrelationId> variables(List<? extends RexNode> expressions) {
        if (variableOfSubquery.isEmpty()) {
            return ImmutableSet.of();
        }
        ImmutableSet.Builder<CorrelationId> found = ImmutableSet.builder();
        Substitution.walk(expressions, node -> {
            CorrelationId id = node instanceof RexSubQuery subquery ? variableOf(subquery) : null;
            if (id != null) {
                found.add(id);
            }
        });
        return found.build();
    }

    boolean readsInput(List<RexNode> expressions) {
        return !RelOptUtil.InputFinder.bits(expressions, null).isEmpty()
                || !variables(expressions).isEmpty();
    }

    RelNode scan(String name, Table data) {
        RelDataType rowType = data.getRowType(cluster.getTypeFactory());
        RelOptTable source = RelOptTableImpl.create(null, rowType, List.of(name), data, unused -> null);
        return new LogicalTableScan(cluster, traits, List.of(), source);
    }

    RelNode oneRow() {
        RexLiteral zero = (RexLiteral) Constants.integer(0);
        return values(rowType(List.of("zero"), List.of(zero.getType())), List.of(ImmutableList.of(zero)));
    }

    RelNode values(RelDataType rowType, List<ImmutableList<RexLiteral>> rows) {
        return new LogicalValues(cluster, traits, List.of(), rowType, ImmutableList.copyOf(rows));
    }

    RelNode filter(RelNode input, RexNode condition) {
        if (!searchForStagedCalls) {
            return plainFilter(input, condition);
        }
        Staging staging = new Staging(this, input, List.of(condition));
        staging.computeSharedVolatileCalls();
        return keep(plainFilter(staging.input(), staging.expressions().get(0)), width(input));
    }

    private RelNode plainFilter(RelNode input, RexNode condition) {
        return new LogicalFilter(cluster, traits, List.of(), input, condition, variables(List.of(condition)));
    }

    /** The expressions may hold set-returning calls. */
    RelNode project(RelNode input, List<RexNode> expressions, List<String> names) {
        if (!searchForStagedCalls) {
            return plainProject(input, expressions, names);
        }
        Staging staging = new Staging(this, input, expressions);
        staging.computeSharedVolatileCalls();

        staging.expandSetFunctions();
        return plainProject(staging.input(), staging.expressions(), names);
    }

    RelNode plainProject(RelNode input, List<RexNode> expressions, List<String> names) {
        RelDataType rowType = rowType(names, RexUtil.types(expressions));
        if (RexUtil.isIdentity(expressions, input.getRowType()) && rowType.equals(input.getRowType())) {
            return input;
        }
        return new LogicalProject(cluster, traits, List.of(), input, expressions, rowType, variables(expressions));
    }

    /** The input's first columns. */
    RelNode keep(RelNode input, int count) {
        return plainProject(
                input,
                columns(input, 0, count),
                input.getRowType().getFieldNames().subList(0, count));
    }

    RelNode join(RelNode left, RelNode right, JoinRelType type, RexNode condition) {
        Set<CorrelationId> variables = variables(List.of(condition));
        return new LogicalJoin(
                cluster, traits, List.of(), left, right, condition, variables, type, false, ImmutableList.of());
    }

    /** A join whose right side may read the left row through a variable. */
    RelNode lateral(RelNode left, RelNode right, JoinRelType type, Variable variable) {
        CorrelationId id = variable.id();
        return id == null
                ? join(left, right, type, Constants.bool(true))
                : new LogicalCorrelate(cluster, traits, List.of(), left, right, id, variable.usedColumns(), type);
    }

    /** Groups by the input's first columns. */
    RelNode aggregate(RelNode input, int keyCount, @Nullable List<ImmutableBitSet> sets, List<AggregateCall> calls) {
        return new LogicalAggregate(cluster, traits, List.of(), input, ImmutableBitSet.range(keyCount), sets, calls);
    }

    RelNode sort(RelNode input, RelCollation collation, @Nullable RexNode offset, @Nullable RexNode fetch) {
        boolean needed = offset != null
                || fetch != null
                || !collation.getFieldCollations().isEmpty();
        return needed ? LogicalSort.create(input, collation, offset, fetch) : input;
    }
}
