package dev.tufa.metadata;

import static java.util.Objects.requireNonNull;

import dev.tufa.spi.Cancellation;
import dev.tufa.spi.Evaluator;
import dev.tufa.spi.rel.ColumnScan;
import dev.tufa.spi.rel.CommonTable;
import dev.tufa.spi.rel.Expand;
import dev.tufa.spi.rel.RecursiveUnion;
import dev.tufa.spi.rel.Unnest;
import dev.tufa.spi.rel.WorkTableScan;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.function.ToDoubleBiFunction;
import java.util.function.ToLongFunction;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.hep.HepRelVertex;
import org.apache.calcite.plan.volcano.RelSubset;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Intersect;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.core.Window;
import org.apache.calcite.rel.metadata.MetadataHandlerProvider;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Estimates the rows of one statement's logical nodes, each node once. It serves one thread.
 *
 * <p>Counts of rows are finite, and at least 1 unless the node is known to be empty.
 */
public final class Estimator {
    private static final double UNNESTED_VALUES_GUESS = 10;
    private static final double RECURSION_ROUNDS_GUESS = 10;
    private static final double UNKNOWN_ROWS_GUESS = 100;

    private final StatisticsStore store;
    private final Evaluator evaluator;
    private final List<@Nullable Object> parameters;
    private final @Nullable History history;
    private final Cancellation cancellation;
    private final ConditionReader reader;
    private final Selectivity selectivity;
    private final IdentityHashMap<RelNode, Estimate> estimates = new IdentityHashMap<>();
    private final Questions questions = new Questions();
    private @Nullable Ledger ledger;

    public Estimator(StatisticsStore store, Evaluator evaluator) {
        this(store, evaluator, List.of(), null, new Cancellation());
    }

    private Estimator(
            StatisticsStore store,
            Evaluator evaluator,
            List<@Nullable Object> parameters,
            @Nullable History history,
            Cancellation cancellation) {
        this.cancellation = cancellation;
        this.store = store;
        this.evaluator = evaluator;
        this.parameters = parameters;
        this.history = history;
        reader = new ConditionReader(evaluator);
        selectivity = new Selectivity(evaluator);
    }

    /** An estimator that knows the boxed values of the statement's parameters. */
    public Estimator withParameters(List<@Nullable Object> values) {
        return new Estimator(store, evaluator, values, history, cancellation);
    }

    /** An estimator that prefers the counts of earlier runs. */
    public Estimator withHistory(History counts) {
        return new Estimator(store, evaluator, parameters, counts.isEmpty() ? null : counts, cancellation);
    }

    /** An estimator that stops gathering statistics when the statement is cancelled. */
    public Estimator withCancellation(Cancellation signal) {
        return new Estimator(store, evaluator, parameters, history, signal);
    }

    /** Passes every figure through a ledger from now on. */
    public void consult(Ledger figures) {
        ledger = figures;
    }

    public double rows(RelNode node) {
        return of(node).rows();
    }

    public Source source(RelNode node) {
        return of(node).size().source();
    }

    /** How many rows a GROUP BY on the columns would yield. */
    public double distinct(RelNode node, ImmutableBitSet columns) {
        double groups = of(node).groups(columns);
        return ledger == null ? groups : Estimate.bounded(ledger.answer(questions.distinct(node, columns), groups));
    }

    /** The values, NULL included, that at least a share of a node's rows hold in a column. */
    public List<HotValue> hotValues(RelNode node, int column, double leastShare) {
        RelDataType type = node.getRowType().getFieldList().get(column).getType();
        return HotValue.of(of(node), column, type, leastShare, evaluator);
    }

    /** Whether no two rows agree on the columns, counting nulls as equal. True is a fact, not an estimate. */
    public boolean isUnique(RelNode node, ImmutableBitSet columns) {
        return of(node).isUnique(columns);
    }

    /** The share of a node's rows that pass a condition. */
    public double selectivity(RelNode input, RexNode condition) {
        double share = share(condition, of(input)).value();
        return ledger == null ? share : Math.min(1, ledger.answer(questions.share(input, condition), share));
    }

    /** The average bytes of a row. */
    public double width(RelNode node) {
        double bytes = 0;
        for (int column = 0; column < node.getRowType().getFieldCount(); column++) {
            bytes += width(node, column);
        }
        return bytes;
    }

    public double width(RelNode node, int column) {
        return Widths.of(node.getRowType().getFieldList().get(column).getType(), () -> of(node).origin(column));
    }

    /** The average bytes of a row on the network. */
    public double packedWidth(RelNode node) {
        double bytes = 0;
        for (RelDataTypeField field : node.getRowType().getFieldList()) {
            bytes += PackedWidths.of(of(node), field.getIndex(), field.getType());
        }
        return ledger == null ? bytes : ledger.answer(questions.width(node), bytes);
    }

    /** The name under which {@link History} keeps a node's true rows. */
    public Subplan subplan(RelNode node) {
        return of(node).subplan();
    }

    /** A model of the inner join of some relations, on conjuncts over their columns side by side. */
    public JoinModel joinModel(List<RelNode> relations, List<RexNode> conjuncts) {
        int[] columnCounts = relations.stream()
                .mapToInt(relation -> relation.getRowType().getFieldCount())
                .toArray();
        JoinedColumns columns =
                new JoinedColumns(relations.stream().map(this::of).toList(), columnCounts);
        return new JoinModel(
                this,
                new JoinGraph(
                        columns,
                        conjuncts.stream()
                                .map(conjunct -> withoutErrorBranch(bound(conjunct), columns))
                                .toList(),
                        evaluator),
                evaluator,
                history,
                ledger == null ? null : correction(relations, conjuncts));
    }

    private ToDoubleBiFunction<BitSet, Double> correction(List<RelNode> relations, List<RexNode> conjuncts) {
        Ledger figures = requireNonNull(ledger);
        ToLongFunction<BitSet> joins = questions.joins(relations, conjuncts);
        return (set, rows) -> set.cardinality() < 2 ? rows : figures.answer(joins.applyAsLong(set), rows);
    }

    /** A join with a scalar subquery also lets a row through if the subquery has two, so that the error is raised. */
    private RexNode withoutErrorBranch(RexNode conjunct, Columns columns) {
        List<RexNode> branches = RelOptUtil.disjunctions(conjunct);
        boolean never = branches.size() == 2
                && reader.read(branches.get(1)) instanceof Condition.In in
                && Objects.equals(columns.computedShare(in.column(), in.values()), 0.0);
        return never ? branches.get(0) : conjunct;
    }

    /** Makes a cluster's metadata queries answer from this estimator. */
    public void install(RelOptCluster cluster) {
        MetadataHandlerProvider handlers = new EstimatorHandlers(this);
        cluster.setMetadataQuerySupplier(() -> new RelMetadataQuery(handlers));
        cluster.invalidateMetadataQuery();
    }

    /** Takes a hint's word for the rows of a node, before anything above it is estimated. */
    public void assume(RelNode node, double rows) {
        of(belowProjects(node)).resize(new Sourced(rows, Source.HINT));
    }

    private static RelNode belowProjects(RelNode node) {
        return node instanceof Project project ? belowProjects(project.getInput()) : node;
    }

    void describe(RelNode node, Supplier<Sourced> size, Supplier<Subplan> subplan) {
        RelNode top = belowProjects(node);
        Estimate estimate = estimates.containsKey(top) ? of(top) : derive(top);
        estimates.put(top, estimate);
        estimate.standFor(size, subplan);
    }

    Sourced share(RexNode condition, Columns input) {
        return selectivity.of(reader.read(bound(condition)), input);
    }

    private Estimate of(RelNode node) {
        if (node instanceof HepRelVertex vertex) {
            return of(vertex.getCurrentRel());
        }
        Estimate estimate = estimates.get(node);
        if (estimate == null) {
            cancellation.check();
            estimate = derive(node);
            estimates.put(node, estimate);
            Sourced counted =
                    history == null || estimate instanceof ScanEstimate ? null : history.rows(estimate.fingerprint());
            if (counted != null && estimate.size().source() != Source.EXACT) {
                estimate.resize(counted);
            }
            Ledger figures = ledger;
            if (figures != null && (node instanceof Filter || node instanceof Join || node instanceof Aggregate)) {
                estimate.correct(rows -> figures.answer(questions.rows(node), rows));
            }
        }
        return estimate;
    }

    private Estimate derive(RelNode node) {
        if (node instanceof TableScan scan) {
            List<Integer> columns = scan instanceof ColumnScan chosen ? chosen.columns() : scan.identity();
            return new ScanEstimate(new BaseTable(scan.getTable(), store, cancellation), columns);
        } else if (node instanceof Filter filter) {
            RexNode predicate = bound(filter.getCondition());
            return new FilterEstimate(of(filter.getInput()), predicate, reader.read(predicate), selectivity);
        } else if (node instanceof Project project) {
            return new ProjectEstimate(of(project.getInput()), project.getProjects(), evaluator);
        } else if (node instanceof Join join) {
            return join(join);
        } else if (node instanceof Aggregate aggregate) {
            return new AggregateEstimate(of(aggregate.getInput()), aggregate);
        } else if (node instanceof Sort sort) {
            return limit(sort);
        } else if (node instanceof SetOp operation) {
            return setOperation(operation);
        } else if (node instanceof Values values) {
            return new OpaqueEstimate(Sourced.exact(values.getTuples().size()));
        } else if (node instanceof CommonTable use) {
            return of(use.definition().body());
        } else if (node instanceof Expand expand) {
            Estimate input = of(expand.getInput());
            return new UnionEstimate(expand.projections().stream()
                    .map(expressions -> new ProjectEstimate(input, expressions, evaluator))
                    .toList());
        } else if (node instanceof Window window) {
            return new WindowEstimate(of(window.getInput()), window);
        } else if (node instanceof Unnest unnest) {
            return extended(unnest.getInput(), Sourced.guess(UNNESTED_VALUES_GUESS));
        } else if (node instanceof Correlate correlate) {
            boolean joins = correlate.getJoinType().projectsRight();
            return extended(correlate.getLeft(), Sourced.guess(joins ? Math.max(1, rows(correlate.getRight())) : 0.5));
        } else if (node instanceof RecursiveUnion union) {
            return new OpaqueEstimate(Sourced.guess(rows(union.seed()) + RECURSION_ROUNDS_GUESS * rows(union.step())));
        } else if (node instanceof RelSubset subset && subset.getOriginal() != null) {
            return of(subset.getOriginal());
        } else if (node instanceof WorkTableScan || node instanceof RelSubset) {
            return new OpaqueEstimate(Sourced.guess(UNKNOWN_ROWS_GUESS));
        }
        return new OpaqueEstimate(
                Sourced.guess(node.estimateRowCount(node.getCluster().getMetadataQuery())));
    }

    private Estimate join(Join join) {
        return new JoinEstimate(
                of(join.getLeft()),
                of(join.getRight()),
                join.getLeft().getRowType().getFieldCount(),
                join.getJoinType(),
                bound(join.getCondition()),
                () -> joinModel(join.getInputs(), RelOptUtil.conjunctions(join.getCondition())),
                evaluator);
    }

    private Estimate extended(RelNode input, Sourced copies) {
        return new ExtendedEstimate(of(input), input.getRowType().getFieldCount(), copies);
    }

    private Estimate limit(Sort sort) {
        Estimate input = of(sort.getInput());
        if (sort.offset == null && sort.fetch == null) {
            return input;
        }
        double rows = Math.min(input.rows() - count(sort.offset, 0), count(sort.fetch, Estimate.MAX_ROWS));
        return new SubsetEstimate(input, () -> input.size().with(Math.max(1, rows)), Fingerprints::unique);
    }

    private double count(@Nullable RexNode expression, double otherwise) {
        RexLiteral literal = expression == null ? null : evaluator.fold(bound(expression));
        return literal != null && evaluator.value(literal) instanceof Number number ? number.doubleValue() : otherwise;
    }

    private Estimate setOperation(SetOp operation) {
        List<Estimate> inputs = operation.getInputs().stream().map(this::of).toList();
        Estimate all = operation instanceof Union ? new UnionEstimate(inputs) : inputs.get(0);
        if (operation instanceof Union && operation.all) {
            return all;
        }
        ImmutableBitSet columns = ImmutableBitSet.range(operation.getRowType().getFieldCount());
        double rows = operation.all ? all.rows() : all.groups(columns);
        if (operation instanceof Intersect) {
            rows = Math.min(
                    rows, inputs.stream().mapToDouble(Estimate::rows).min().orElseThrow());
        }
        Sourced size = operation instanceof Union ? new Sourced(rows, Source.DISTINCT_COUNTS) : Sourced.guess(rows / 2);
        return new SubsetEstimate(all, () -> size, Fingerprints::unique);
    }

    /** An expression with the parameters whose values are known replaced by them. */
    private RexNode bound(RexNode expression) {
        if (parameters.isEmpty()) {
            return expression;
        }
        return expression.accept(new RexShuttle() {
            @Override
            public RexNode visitDynamicParam(RexDynamicParam parameter) {
                int index = parameter.getIndex();
                RexNode literal = index < parameters.size()
                        ? evaluator.literal(parameters.get(index), parameter.getType())
                        : null;
                return literal == null ? parameter : literal;
            }
        });
    }
}
