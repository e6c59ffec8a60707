package dev.tufa.rules.rewrite.convert;

import static java.util.Objects.requireNonNull;

import dev.tufa.rules.rewrite.lower.SetOperations;
import dev.tufa.rules.rewrite.plan.Constants;
import dev.tufa.rules.rewrite.plan.Context;
import dev.tufa.rules.rewrite.plan.Extend;
import dev.tufa.rules.rewrite.plan.Generate;
import dev.tufa.rules.rewrite.plan.Order;
import dev.tufa.rules.rewrite.plan.Ordering;
import dev.tufa.rules.rewrite.plan.Plan;
import dev.tufa.rules.rewrite.plan.Recursion;
import dev.tufa.rules.rewrite.plan.Relation;
import dev.tufa.rules.rewrite.plan.Repeatability;
import dev.tufa.rules.rewrite.plan.Scan;
import dev.tufa.rules.rewrite.plan.Select;
import dev.tufa.rules.rewrite.plan.SharedPlan;
import dev.tufa.rules.rewrite.plan.SharedScan;
import dev.tufa.rules.rewrite.plan.WorkScan;
import dev.tufa.rules.rewrite.scalar.Column;
import dev.tufa.rules.rewrite.scalar.Columns;
import dev.tufa.rules.rewrite.scalar.Expressions;
import dev.tufa.rules.rewrite.scalar.Rule;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import dev.tufa.spi.rel.ColumnScan;
import dev.tufa.spi.rel.CommonTable;
import dev.tufa.spi.rel.RecursiveUnion;
import dev.tufa.spi.rel.Unnest;
import dev.tufa.spi.rel.WorkTableScan;
import dev.tufa.spi.table.TableSnapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableIntList;
import org.jspecify.annotations.Nullable;

/**
 * Translates Calcite's logical plans into {@link Plan}s. On the way it simplifies expressions, joins subqueries to the
 * plans that hold them, and lowers set operations, grouping sets and window calls.
 */
public final class Importer {
    private final Context context;
    private final JoinImporter joins;
    private final SetOperations setOperations;
    private final Repeats repeats;
    private final Map<CorrelationId, List<Column>> variables = new HashMap<>();
    private final Map<Object, SharedScan> shared = new HashMap<>();

    /** Prepares to translate the given plans, which may share subplans. */
    public Importer(Context context, List<RelNode> roots) {
        this.context = context;
        this.joins = new JoinImporter(this, context);
        this.setOperations = new SetOperations(context);
        this.repeats = new Repeats(roots);
    }

    public Relation relation(RelNode rel) {
        context.cancellation.check();
        if (rel instanceof TableScan scan) {
            return scan(scan);
        } else if (rel instanceof Project project) {
            return project(project);
        } else if (rel instanceof Filter filter) {
            Relation input = input(filter);
            return input.with(filter(input.plan(), filter.getCondition(), input.row()));
        } else if (rel instanceof Join join) {
            return joins.join(join);
        } else if (rel instanceof Correlate correlate) {
            return joins.correlate(correlate);
        } else if (rel instanceof Aggregate aggregate) {
            return aggregate(aggregate);
        } else if (rel instanceof Sort sort) {
            return sort(sort);
        } else if (rel instanceof SetOp operation) {
            return setOperation(operation);
        } else if (rel instanceof Values values) {
            List<Column> row = newRow(rel);
            return new Relation(new Constants(row, values.tuples), row);
        } else if (rel instanceof Unnest unnest) {
            return unnest(unnest);
        } else if (rel instanceof CommonTable table) {
            return commonTable(table.definition());
        } else if (rel instanceof WorkTableScan scan) {
            List<Column> row = newRow(rel);
            return new Relation(new WorkScan(scan, row), row);
        } else if (rel instanceof RecursiveUnion union) {
            List<Relation> inputs = List.of(relation(union.seed()), relation(union.step()));
            List<Column> row = newRow(rel);
            List<Plan> plans = inputs.stream().map(Relation::plan).toList();
            return new Relation(new Recursion(union, plans, row, setOperations.values(inputs, row)), row);
        }
        throw unsupported("the operator " + rel.getRelTypeName());
    }

    static TufaException unsupported(String what) {
        return new TufaException(SqlState.FEATURE_NOT_SUPPORTED, "the optimizer does not support " + what);
    }

    /** Makes a node's correlation variables stand for a row. */
    void bind(RelNode rel, List<Column> row) {
        rel.getVariablesSet().forEach(variable -> variables.put(variable, row));
    }

    List<Column> rowOf(CorrelationId variable) {
        return requireNonNull(variables.get(variable), () -> "no node sets the correlation variable " + variable);
    }

    private Relation input(SingleRel rel) {
        Relation input = relation(rel.getInput());
        bind(rel, input.row());
        return input;
    }

    private List<Column> newRow(RelNode rel) {
        return rel.getRowType().getFieldList().stream()
                .map(field -> context.columns.create(field.getName(), field.getType()))
                .toList();
    }

    private Relation scan(TableScan scan) {
        TableSnapshot snapshot = scan.getTable().unwrap(TableSnapshot.class);
        List<RelDataTypeField> fields = scan.getRowType().getFieldList();
        List<Integer> ordinals =
                scan instanceof ColumnScan chosen ? chosen.columns() : ImmutableIntList.identity(fields.size());
        List<Column> row = new ArrayList<>(fields.size());
        for (RelDataTypeField field : fields) {
            Column.Origin origin = snapshot == null ? null : new Column.Stored(snapshot, ordinals.get(row.size()));
            row.add(context.columns.create(field.getName(), field.getType(), origin));
        }
        return new Relation(new Scan(scan.getTable(), ordinals, row), row);
    }

    /** Each subquery sees only the rows that pass the conjuncts before it, and those after it that are safe. */
    Plan filter(Plan input, RexNode condition, List<Column> row) {
        List<RexNode> first = new ArrayList<>();
        List<UnaryOperator<Plan>> later = new ArrayList<>();
        for (RexNode conjunct : Expressions.conjuncts(condition)) {
            ExpressionImporter expressions = new ExpressionImporter(this, context, row);
            RexNode translated = expressions.translate(conjunct);
            if (!ExpressionImporter.hasSubquery(conjunct) && (later.isEmpty() || context.hazards.isSafe(translated))) {
                first.add(translated);
            } else {
                later.add(plan -> select(expressions.supply(plan), List.of(translated)));
            }
        }
        Plan plan = select(input, first);
        for (UnaryOperator<Plan> step : later) {
            plan = step.apply(plan);
        }
        return plan;
    }

    private Plan select(Plan input, List<RexNode> conjuncts) {
        return Select.of(input, context.simplifier.conjuncts(conjuncts, input::isNotNull));
    }

    private Relation project(Project project) {
        Relation input = input(project);
        ExpressionImporter expressions = new ExpressionImporter(this, context, input.row());
        List<RexNode> values =
                project.getProjects().stream().map(expressions::translate).toList();
        Plan plan = expressions.supply(input.plan());
        List<String> names = project.getRowType().getFieldNames();
        Map<Column, RexNode> definitions = new LinkedHashMap<>();
        List<Column> row = new ArrayList<>(values.size());
        for (RexNode value : values) {
            RexNode simple = context.simplifier.value(value, plan::isNotNull);
            // An enclosing plan's column gets a local copy, as an outer join here must be able to pad it.
            if (simple instanceof Column column && plan.columns().get(column.id())) {
                String name = names.get(row.size());
                if (!name.equals(nameInInput(project, row.size())) && !name.contains("$")) {
                    column.alias(name);
                }
                row.add(column);
            } else {
                Column column = context.columns.computed(names.get(row.size()), simple);
                definitions.put(column, simple);
                row.add(column);
            }
        }
        return new Relation(Extend.of(plan, definitions), row);
    }

    private static @Nullable String nameInInput(Project project, int field) {
        return project.getProjects().get(field) instanceof RexInputRef reference
                ? project.getInput()
                        .getRowType()
                        .getFieldList()
                        .get(reference.getIndex())
                        .getName()
                : null;
    }

    private Relation aggregate(Aggregate aggregate) {
        Supplier<Relation> translation = () -> new AggregateImporter(context).aggregate(aggregate, input(aggregate));
        if (!repeats.isRepeated(aggregate) || !context.rules.allow(Rule.SHARE_REPEATED_SUBPLAN)) {
            return translation.get();
        }
        if (!shared.containsKey(aggregate.getRelDigest())) {
            Relation body = translation.get();
            Plan plan = body.plan();
            if (!SharedPlan.canHold(plan) || Repeatability.isVolatile(plan)) {
                return body;
            }
            context.rules.fire(Rule.SHARE_REPEATED_SUBPLAN);
            share(aggregate.getRelDigest(), "repeated", body, CommonTable.Materialization.BY_COST);
        }
        return read(aggregate.getRelDigest());
    }

    private Relation commonTable(CommonTable.Definition definition) {
        if (!shared.containsKey(definition.id())) {
            Relation body = relation(definition.body());
            if (!repeats.isRepeated(definition)
                    && definition.materialization() != CommonTable.Materialization.ALWAYS
                    && !Repeatability.isVolatile(body.plan())
                    && context.rules.fire(Rule.INLINE_COMMON_TABLE)) {
                return body;
            }
            share(definition.id(), definition.name(), body, definition.materialization());
        }
        return read(definition.id());
    }

    private void share(Object key, String name, Relation body, CommonTable.Materialization materialization) {
        shared.put(key, new SharedScan(context.share(name, body.plan(), materialization), body.row(), body.row()));
    }

    private Relation read(Object key) {
        SharedScan model = requireNonNull(shared.get(key));
        List<Column> sources = List.copyOf(new LinkedHashSet<>(model.sources));
        Map<Column, Column> copies = Columns.pair(sources, context.columns.copies(sources));
        return new Relation(
                new SharedScan(model.shared, sources, List.copyOf(copies.values())),
                model.sources.stream().map(copies::get).toList());
    }

    /** A bare limit takes over its input's order, so that it keeps the same rows wherever it is moved. */
    private Relation sort(Sort sort) {
        Relation input = input(sort);
        ExpressionImporter expressions = new ExpressionImporter(this, context, List.of());
        RexNode offset = sort.offset == null ? null : expressions.simple(sort.offset);
        RexNode fetch = sort.fetch == null ? null : expressions.simple(sort.fetch);
        return input.with(new Order(
                input.plan(),
                sort.getCollation().getFieldCollations().isEmpty()
                        ? Order.of(input.plan())
                        : Ordering.of(sort.getCollation(), input.row()),
                offset == null || Expressions.isNull(offset) || Order.count(offset) == 0 ? null : offset,
                fetch == null || Expressions.isNull(fetch) ? null : fetch));
    }

    private Relation setOperation(SetOp operation) {
        List<Relation> inputs = new ArrayList<>();
        addOperands(operation, operation, inputs);
        List<Column> row = newRow(operation);
        return switch (operation.kind) {
            case UNION -> setOperations.union(inputs, row, operation.all);
            case INTERSECT -> setOperations.match(JoinRelType.SEMI, inputs, row, operation.all);
            default -> setOperations.match(JoinRelType.ANTI, inputs, row, operation.all);
        };
    }

    private void addOperands(SetOp top, SetOp operation, List<Relation> inputs) {
        for (RelNode input : operation.getInputs()) {
            if (top instanceof Union
                    && input instanceof Union nested
                    && (nested.all || !top.all)
                    && SqlTypeUtil.equalAsStructSansNullability(
                            context.cluster.getTypeFactory(), nested.getRowType(), top.getRowType(), null)) {
                addOperands(top, nested, inputs);
            } else {
                inputs.add(relation(input));
            }
        }
    }

    private Relation unnest(Unnest unnest) {
        Relation input = input(unnest);
        ExpressionImporter expressions = new ExpressionImporter(this, context, input.row());
        List<RexNode> calls = unnest.calls().stream()
                .<RexNode>map(call -> Expressions.mapOperands(call, expressions::simple))
                .toList();
        List<Column> row = newRow(unnest);
        List<Column> added = row.subList(input.row().size(), row.size());
        return new Relation(new Generate(input.plan(), calls, added), Expressions.concat(input.row(), added));
    }
}
