package dev.tufa.rules.rewrite.convert;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import dev.tufa.rules.rewrite.plan.Apply;
import dev.tufa.rules.rewrite.plan.Branching;
import dev.tufa.rules.rewrite.plan.Constants;
import dev.tufa.rules.rewrite.plan.Context;
import dev.tufa.rules.rewrite.plan.Extend;
import dev.tufa.rules.rewrite.plan.Generate;
import dev.tufa.rules.rewrite.plan.Group;
import dev.tufa.rules.rewrite.plan.InnerJoin;
import dev.tufa.rules.rewrite.plan.Leaf;
import dev.tufa.rules.rewrite.plan.Measure;
import dev.tufa.rules.rewrite.plan.Order;
import dev.tufa.rules.rewrite.plan.Over;
import dev.tufa.rules.rewrite.plan.Plan;
import dev.tufa.rules.rewrite.plan.Recursion;
import dev.tufa.rules.rewrite.plan.Relation;
import dev.tufa.rules.rewrite.plan.Repeat;
import dev.tufa.rules.rewrite.plan.Scan;
import dev.tufa.rules.rewrite.plan.Select;
import dev.tufa.rules.rewrite.plan.SharedPlan;
import dev.tufa.rules.rewrite.plan.SharedScan;
import dev.tufa.rules.rewrite.plan.SidedJoin;
import dev.tufa.rules.rewrite.plan.WorkScan;
import dev.tufa.rules.rewrite.scalar.Column;
import dev.tufa.rules.rewrite.scalar.Columns;
import dev.tufa.rules.rewrite.scalar.Expressions;
import dev.tufa.spi.rel.ColumnScan;
import dev.tufa.spi.rel.CommonTable;
import dev.tufa.spi.rel.Expand;
import dev.tufa.spi.rel.Unnest;
import dev.tufa.spi.rel.WorkTableScan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Window;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rel.logical.LogicalWindow;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.ImmutableBitSet;

/** Writes {@link Plan}s as Calcite's nodes, giving columns positions and adding only the projections that are needed. */
public final class Exporter {
    private record Shared(CommonTable.Definition definition, List<Column> row) {}

    private final Context context;
    private final RelOptCluster cluster;
    private final RelTraitSet traits;
    private final ExpressionExporter expressions;
    private final JoinExporter joins;
    private final Map<SharedPlan, Shared> shared = new HashMap<>();
    private final UnaryOperator<RelNode> finish;

    /** The function is given each root and each shared plan once it is written. */
    public Exporter(Context context, UnaryOperator<RelNode> finish) {
        this.context = context;
        this.finish = finish;
        cluster = context.cluster;
        traits = cluster.traitSetOf(Convention.NONE);
        expressions = new ExpressionExporter(context.rex);
        joins = new JoinExporter(this, expressions, context);
    }

    public RelNode root(Relation relation, List<String> names) {
        RelNode rel = finish.apply(fields(relation.plan(), relation.row(), names));
        if (!rel.getRowType().getFieldNames().equals(names)) {
            List<RexNode> fields = rel instanceof Project project
                    ? project.getProjects()
                    : List.copyOf(cluster.getRexBuilder().identityProjects(rel.getRowType()));
            rel = ExpressionExporter.project(rel instanceof Project ? rel.getInput(0) : rel, fields, names);
        }
        return rel;
    }

    /** Writes a plan for the sake of estimating its rows. */
    public RelNode bare(Plan plan) {
        return export(plan, ImmutableBitSet.of()).rel;
    }

    /** Writes a plan with at least those of the needed columns that it has. */
    Exported export(Plan plan, ImmutableBitSet needed) {
        context.cancellation.check();
        if (plan instanceof Leaf leaf) {
            return leaf(leaf);
        } else if (plan instanceof Extend) {
            return narrow(plan, needed);
        } else if (plan instanceof Group group) {
            return group(group);
        } else if (plan instanceof Over over) {
            return window(over, needed);
        } else if (plan instanceof Order order) {
            return sort(order, needed);
        } else if (plan instanceof Branching branching) {
            return union(branching);
        }
        ImmutableBitSet read = needed.union(Columns.of(plan.expressions()));
        if (plan instanceof InnerJoin join) {
            return joins.inner(join, read);
        } else if (plan instanceof SidedJoin join) {
            return joins.sided(join, read);
        } else if (plan instanceof Apply apply) {
            return joins.apply(apply, read);
        } else if (plan instanceof Repeat repeat) {
            return expand(repeat, needed, export(plan.input(), read));
        } else if (plan instanceof Generate generate) {
            Exported input = narrow(plan.input(), read);
            Map<Column, RexNode> references = input.references(0);
            List<RexCall> calls = generate.calls.stream()
                    .map(call -> Expressions.mapOperands((RexCall) call, each -> expressions.export(each, references)))
                    .toList();
            return new Exported(
                    new Unnest(input.rel, calls, generate.hasOrdinality()),
                    Expressions.concat(input.row, generate.added));
        }
        Exported input = export(plan.input(), read);
        RexNode condition = expressions.export(context.rex.and(((Select) plan).conjuncts), input.references(0));
        return new Exported(new LogicalFilter(cluster, traits, input.rel, condition, ImmutableSet.of()), input.row);
    }

    /** Writes a plan with exactly those of the needed columns that it has. */
    Exported narrow(Plan plan, ImmutableBitSet needed) {
        if (plan instanceof Extend) {
            List<Column> row = context.columns.in(needed.intersect(plan.columns()));
            return new Exported(fields(plan, row), row);
        }
        return narrow(export(plan, needed), needed);
    }

    Exported narrow(Exported wide, ImmutableBitSet needed) {
        List<Column> row =
                wide.row.stream().filter(column -> needed.get(column.id())).toList();
        return new Exported(expressions.project(wide, row, ExpressionExporter.names(row)), row);
    }

    private RelNode fields(Plan plan, List<? extends RexNode> values) {
        return fields(plan, values, ExpressionExporter.names(values));
    }

    /** Writes a plan with the given values as its fields. */
    private RelNode fields(Plan plan, List<? extends RexNode> values, List<String> names) {
        if (plan instanceof Extend extend && usesDefinitionsOnce(values, extend)) {
            List<RexNode> computed = Columns.replace(values, extend.definitions);
            return expressions.project(export(extend.input(), Columns.of(computed)), computed, names);
        }
        return expressions.project(export(plan, Columns.of(values)), values, names);
    }

    private static boolean usesDefinitionsOnce(List<? extends RexNode> values, Extend extend) {
        Set<Column> seen = new HashSet<>();
        return values.stream()
                .noneMatch(value ->
                        Columns.any(value, column -> extend.definitions.containsKey(column) && !seen.add(column)));
    }

    private Exported leaf(Leaf leaf) {
        if (leaf instanceof Scan scan) {
            return new Exported(new ColumnScan(cluster, scan.table, scan.ordinals), scan.row);
        } else if (leaf instanceof WorkScan scan) {
            return new Exported(
                    new WorkTableScan(cluster, scan.source.workTableId(), scan.source.getRowType()), scan.row);
        } else if (leaf instanceof SharedScan scan) {
            Shared body = shared(scan.shared);
            Map<Column, Column> own = Columns.pair(scan.sources, scan.row);
            return new Exported(
                    new CommonTable(body.definition),
                    body.row.stream()
                            .map(source -> own.getOrDefault(source, source))
                            .toList());
        }
        ImmutableList<ImmutableList<RexLiteral>> tuples =
                ((Constants) leaf).tuples.stream().map(ImmutableList::copyOf).collect(ImmutableList.toImmutableList());
        List<RelDataType> types = leaf.row.stream()
                .map(column -> context.rex.withNullability(column.getType(), !leaf.isNotNull(column)))
                .toList();
        RelDataType type = ExpressionExporter.rowType(cluster, types, ExpressionExporter.names(leaf.row));
        return new Exported(new LogicalValues(cluster, traits, type, tuples), leaf.row);
    }

    private Shared shared(SharedPlan plan) {
        Shared known = shared.get(plan);
        if (known == null) {
            Exported body = narrow(plan.body(), plan.output());
            known = new Shared(
                    new CommonTable.Definition(plan.id, plan.name, finish.apply(body.rel), plan.materialization),
                    body.row);
            shared.put(plan, known);
        }
        return known;
    }

    private Exported group(Group group) {
        Fields fields = new Fields();
        group.keys.forEach(fields::of);
        for (Measure measure : group.measures) {
            measure.arguments().forEach(fields::of);
            fields.collation(measure.order());
            filterField(measure, fields);
        }
        RelNode input = fields(group.input(), fields.values());
        List<AggregateCall> calls = new ArrayList<>();
        for (Measure measure : group.measures) {
            calls.add(AggregateCall.create(
                    SqlParserPos.ZERO,
                    measure.function(),
                    measure.distinct(),
                    false,
                    false,
                    List.of(),
                    measure.arguments().stream().map(fields::of).toList(),
                    filterField(measure, fields),
                    null,
                    fields.collation(measure.order()),
                    group.isScalar(),
                    input,
                    null,
                    measure.column().label()));
        }
        ImmutableBitSet keys = ImmutableBitSet.range(group.keys.size());
        return new Exported(
                new LogicalAggregate(cluster, traits, List.of(), input, keys, null, calls),
                Expressions.concat(group.keys, Lists.transform(group.measures, Measure::column)));
    }

    /** Calcite wants a filter's field to be NOT NULL. */
    private int filterField(Measure measure, Fields fields) {
        return measure.filter().isAlwaysTrue() ? -1 : fields.of(context.rex.isTrue(measure.filter()));
    }

    /** Fields for those of a plan's columns that are needed above it. */
    private Fields passing(Plan input, ImmutableBitSet needed) {
        Fields fields = new Fields();
        context.columns.in(needed.intersect(input.columns())).forEach(fields::of);
        return fields;
    }

    private Exported window(Over over, ImmutableBitSet needed) {
        Fields fields = passing(over.input(), needed);
        over.expressions().forEach(fields::of);
        RelNode input = fields(over.input(), fields.values());
        ImmutableBitSet partition =
                ImmutableBitSet.of(over.partition.stream().map(fields::of).toList());
        List<Column> row = new ArrayList<>(fields.row(context.columns));
        List<RelDataType> types = new ArrayList<>(RelOptUtil.getFieldTypeList(input.getRowType()));
        List<Window.Group> groups = new ArrayList<>();
        Map<Over.Frame, List<Over.Call>> byFrame = over.calls.stream()
                .collect(Collectors.groupingBy(Over.Call::frame, LinkedHashMap::new, Collectors.toList()));
        byFrame.forEach((frame, calls) -> {
            List<Window.RexWinAggCall> written = new ArrayList<>();
            for (Over.Call call : calls) {
                RelDataType type = context.rex.withNullability(call.column().getType(), !call.isCount());
                List<RexNode> arguments = call.arguments().stream()
                        .<RexNode>map(argument -> RexInputRef.of(fields.of(argument), input.getRowType()))
                        .toList();
                int ordinal = row.size() - fields.values().size();
                written.add(new Window.RexWinAggCall(
                        SqlParserPos.ZERO,
                        call.function(),
                        type,
                        arguments,
                        ordinal,
                        call.distinct(),
                        call.ignoreNulls()));
                row.add(call.column());
                types.add(type);
            }
            RelCollation order = fields.collation(over.order);
            groups.add(new Window.Group(
                    partition, frame.rows(), frame.lower(), frame.upper(), frame.exclusion(), order, written));
        });
        RelDataType type = ExpressionExporter.rowType(cluster, types, ExpressionExporter.names(row));
        return new Exported(new LogicalWindow(cluster, traits, input, List.of(), type, groups), row);
    }

    private Exported sort(Order order, ImmutableBitSet needed) {
        Fields fields = passing(order.input(), needed);
        RelCollation collation = fields.collation(order.keys);
        RelNode sort = LogicalSort.create(
                fields(order.input(), fields.values()),
                collation,
                order.offset == null ? null : expressions.export(order.offset, Map.of()),
                order.fetch == null ? null : expressions.export(order.fetch, Map.of()));
        return new Exported(sort, fields.row(context.columns));
    }

    private Exported union(Branching branching) {
        List<String> names = ExpressionExporter.names(branching.row);
        List<RelNode> inputs = new ArrayList<>();
        for (Plan input : branching.inputs()) {
            inputs.add(fields(input, branching.values.get(inputs.size()), names));
        }
        RelNode union = branching instanceof Recursion recursion
                ? recursion.source.copy(traits, inputs)
                : new LogicalUnion(cluster, traits, inputs, true);
        return new Exported(union, branching.row);
    }

    private Exported expand(Repeat repeat, ImmutableBitSet needed, Exported input) {
        List<Column> passed = context.columns.in(needed.intersect(repeat.input().columns()));
        List<Column> row = Expressions.concat(passed, repeat.added);
        Map<Column, RexNode> references = input.references(0);
        List<List<RexNode>> projections = repeat.values.stream()
                .map(values -> expressions.export(Expressions.concat(passed, values), references))
                .toList();
        List<RelDataType> types = IntStream.range(0, row.size())
                .mapToObj(i -> context.rex.withNullability(
                        row.get(i).getType(),
                        projections.stream()
                                .anyMatch(each -> each.get(i).getType().isNullable())))
                .toList();
        RelDataType type = ExpressionExporter.rowType(cluster, types, ExpressionExporter.names(row));
        return new Exported(new Expand(input.rel, projections, type), row);
    }
}
