package dev.tufa.planner;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.tufa.enforcers.PhysicalRel;
import dev.tufa.enforcers.PhysicalSort;
import dev.tufa.rules.physical.Apply;
import dev.tufa.rules.physical.HashAggregate;
import dev.tufa.rules.physical.HashJoin;
import dev.tufa.rules.physical.Limit;
import dev.tufa.rules.physical.PhysicalExpand;
import dev.tufa.rules.physical.PhysicalFilter;
import dev.tufa.rules.physical.PhysicalJoin;
import dev.tufa.rules.physical.PhysicalProject;
import dev.tufa.rules.physical.PhysicalScan;
import dev.tufa.rules.physical.PhysicalValues;
import dev.tufa.rules.physical.PhysicalWindow;
import dev.tufa.rules.physical.SharedScan;
import dev.tufa.rules.physical.TopN;
import dev.tufa.rules.physical.UnionAll;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.ViewExpanders;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.RelFactories;
import org.apache.calcite.rel.core.Window;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalCorrelate;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rel.logical.LogicalWindow;
import org.apache.calcite.rel.rules.JoinCommuteRule;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.ImmutableBitSet;

/** Restates a one-partition physical plan in Calcite's own nodes, whose hash joins always build on the right. */
final class StockNodes {
    private final RelOptCluster cluster;
    private final RexBuilder rex;

    StockNodes(RelOptCluster cluster) {
        this.cluster = cluster;
        this.rex = cluster.getRexBuilder();
    }

    RelNode of(PhysicalRel node) {
        if (node instanceof PhysicalScan scan) {
            RelNode table = scan.table().toRel(ViewExpanders.simpleContext(cluster));
            RelNode columns = RelOptUtil.createProject(table, scan.columns());
            return scan.filter() == null ? columns : LogicalFilter.create(columns, scan.filter());
        } else if (node instanceof PhysicalValues values) {
            return LogicalValues.create(
                    cluster,
                    node.getRowType(),
                    values.tuples().stream().map(ImmutableList::copyOf).collect(ImmutableList.toImmutableList()));
        } else if (node instanceof SharedScan scan) {
            return of(scan.source());
        }
        List<RelNode> inputs = node.inputs().stream().map(this::of).toList();
        RelNode input = inputs.get(0);
        if (node instanceof PhysicalFilter filter) {
            return LogicalFilter.create(input, filter.condition());
        } else if (node instanceof PhysicalProject project) {
            return project(input, project.expressions(), node);
        } else if (node instanceof PhysicalJoin join) {
            return join(join, input, inputs.get(1));
        } else if (node instanceof HashAggregate aggregate) {
            return aggregate(aggregate, input);
        } else if (node instanceof PhysicalSort) {
            return LogicalSort.create(input, node.order(), null, null);
        } else if (node instanceof TopN top) {
            return LogicalSort.create(input, node.order(), top.offset(), top.fetch());
        } else if (node instanceof Limit limit) {
            return LogicalSort.create(input, node.order(), limit.offset(), limit.fetch());
        } else if (node instanceof UnionAll) {
            return LogicalUnion.create(inputs, true);
        } else if (node instanceof PhysicalExpand expand) {
            return LogicalUnion.create(Lists.transform(expand.projections(), row -> project(input, row, node)), true);
        } else if (node instanceof PhysicalWindow window) {
            return window(window, input);
        } else if (node instanceof Apply apply) {
            ImmutableBitSet used = RelOptUtil.correlationColumns(apply.variable(), inputs.get(1));
            return LogicalCorrelate.create(input, inputs.get(1), List.of(), apply.variable(), used, apply.type());
        }
        throw new IllegalArgumentException("Stock Calcite has no " + node.getRelTypeName());
    }

    private static RelNode project(RelNode input, List<RexNode> expressions, PhysicalRel like) {
        return LogicalProject.create(input, List.of(), expressions, like.getRowType(), Set.of());
    }

    /** Rewrites make sums that keep their argument's type, and Calcite can run only its own. */
    private static RelNode aggregate(HashAggregate node, RelNode input) {
        List<AggregateCall> calls = new ArrayList<>();
        for (AggregateCall call : node.calls()) {
            SqlKind kind = call.getAggregation().getKind();
            calls.add(
                    kind != SqlKind.SUM && kind != SqlKind.SUM0
                            ? call
                            : AggregateCall.create(
                                    call.getParserPosition(),
                                    kind == SqlKind.SUM ? SqlStdOperatorTable.SUM : SqlStdOperatorTable.SUM0,
                                    call.isDistinct(),
                                    false,
                                    false,
                                    List.of(),
                                    call.getArgList(),
                                    call.filterArg,
                                    null,
                                    call.getCollation(),
                                    node.keys().isEmpty(),
                                    input,
                                    null,
                                    call.getName()));
        }
        RelNode stock = LogicalAggregate.create(input, List.of(), ImmutableBitSet.of(node.keys()), null, calls);
        return RelOptUtil.createCastRel(stock, node.getRowType(), false);
    }

    private RelNode join(PhysicalJoin node, RelNode left, RelNode right) {
        List<RexNode> conditions = new ArrayList<>();
        if (node instanceof HashJoin hash) {
            hash.keys().forEach(key -> conditions.add(equality(node.type(), key, left, right)));
        }
        if (node.residual() != null) {
            conditions.add(node.residual());
        }
        Join join = LogicalJoin.create(
                left, right, List.of(), RexUtil.composeConjunction(rex, conditions), Set.of(), node.type());
        boolean swaps =
                node.buildSide() == PhysicalJoin.Side.LEFT && node.type().projectsRight();
        RelNode swapped =
                swaps ? JoinCommuteRule.swap(join, true, RelFactories.LOGICAL_BUILDER.create(cluster, null)) : null;
        return swapped == null ? join : swapped;
    }

    private RexNode equality(JoinRelType type, HashJoin.Key key, RelNode left, RelNode right) {
        RexNode a = rex.makeInputRef(left, key.left());
        RexNode b = RexUtil.shift(
                rex.makeInputRef(right, key.right()), left.getRowType().getFieldCount());
        if (key.nulls() == HashJoin.Nulls.MATCH_NULL) {
            return rex.makeCall(SqlStdOperatorTable.IS_NOT_DISTINCT_FROM, a, b);
        }
        RexNode equal = rex.makeCall(SqlStdOperatorTable.EQUALS, a, b);
        if (key.nulls() == HashJoin.Nulls.UNKNOWN) {
            return type == JoinRelType.ANTI ? rex.makeCall(SqlStdOperatorTable.IS_NOT_FALSE, equal) : equal;
        }
        return type == JoinRelType.LEFT_MARK ? rex.makeCall(SqlStdOperatorTable.IS_TRUE, equal) : equal;
    }

    /** Calcite wants a window's literals in a list of their own, numbered after the input's columns. */
    private RelNode window(PhysicalWindow window, RelNode input) {
        List<RexLiteral> constants = new ArrayList<>();
        RexShuttle number = new RexShuttle() {
            @Override
            public RexNode visitLiteral(RexLiteral literal) {
                constants.add(literal);
                return new RexInputRef(input.getRowType().getFieldCount() + constants.size() - 1, literal.getType());
            }
        };
        List<Window.Group> groups = PhysicalWindow.rewrite(window.groups(), number);
        return LogicalWindow.create(
                cluster.traitSetOf(Convention.NONE), List.of(), input, constants, window.getRowType(), groups);
    }
}
