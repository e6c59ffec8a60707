package dev.tufa.planner;

import com.google.common.collect.Sets;
import dev.tufa.spi.Evaluator;
import dev.tufa.spi.rel.CommonTable;
import dev.tufa.spi.rel.Hints;
import dev.tufa.spi.table.TableSnapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.RelDigest;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * A logical plan taken apart into what a cached plan depends on and the constants that may change under it.
 *
 * <p>Those constants are lifted into parameters. Rewrites learn much from constants, so the others stay part of the key.
 */
final class QueryShape {
    /** Which constants are lifted. */
    enum Reach {
        /** Those that a filter's conjunct compares with a column. */
        COMPARISONS,
        /** The operands of comparisons, arithmetic and LIKE. */
        OPERANDS
    }

    /** Equal for plans that differ only in lifted constants, and in the versions of the tables that they read. */
    record Key(List<RelDigest> bodies, List<Object> context) {}

    /** A plan with more constant rows is more data than query, and not worth keeping. */
    private static final int MAX_VALUES_ROWS = 100;

    private static final Set<SqlKind> WITH_LIFTED_OPERANDS = Sets.union(
                    Sets.union(SqlKind.BINARY_COMPARISON, SqlKind.BINARY_ARITHMETIC), Set.of(SqlKind.LIKE))
            .immutableCopy();

    private final Evaluator evaluator;
    private final Reach reach;
    private final List<@Nullable Object> values;
    private final Map<RexLiteral, RexDynamicParam> lifted = new HashMap<>();
    private final Map<Integer, CommonTable.Definition> definitions = new LinkedHashMap<>();
    private final Map<Long, RelOptTable> tables = new LinkedHashMap<>();
    private final List<Object> context = new ArrayList<>();
    private final int boundCount;
    private final RelNode output;
    private final RelNode generic;
    private boolean cacheable = true;

    /** @param bound the values of the statement's own parameters */
    QueryShape(RelNode root, Evaluator evaluator, List<@Nullable Object> bound, Reach reach) {
        this.reach = reach;
        this.evaluator = evaluator;
        this.values = new ArrayList<>(bound);
        this.boundCount = bound.size();
        this.output = root instanceof Sort sort ? sort.getInput() : root;
        this.generic = lift(root);
    }

    boolean cacheable() {
        return cacheable;
    }

    /** The plan with parameters in place of the lifted constants. */
    RelNode generic() {
        return generic;
    }

    /** The statement's own parameters, then the lifted constants. */
    List<@Nullable Object> values() {
        return values;
    }

    List<@Nullable Object> liftedValues() {
        return values.subList(boundCount, values.size());
    }

    /** The tables read, by {@link TableSnapshot#identity}. */
    Map<Long, RelOptTable> tables() {
        return tables;
    }

    Key key(OptimizerSettings settings) {
        List<RelDigest> bodies = new ArrayList<>(List.of(generic.getRelDigest()));
        definitions.values().forEach(definition -> bodies.add(definition.body().getRelDigest()));
        return new Key(
                bodies,
                List.of(
                        context,
                        generic.getRowType(),
                        boundCount,
                        settings.withParameters(List.of()).withHints(Hints.NONE),
                        settings.hints().key()));
    }

    private RelNode lift(RelNode node) {
        if (node instanceof CommonTable use) {
            return new CommonTable(lift(use.definition()));
        } else if (node instanceof TableScan scan) {
            note(scan.getTable());
        } else if (node instanceof Values rows) {
            cacheable &= rows.getTuples().size() <= MAX_VALUES_ROWS;
        }
        List<RelNode> inputs = new ArrayList<>();
        for (RelNode input : node.getInputs()) {
            inputs.add(lift(input));
        }
        RelNode result = inputs.equals(node.getInputs()) ? node : node.copy(node.getTraitSet(), inputs);
        result = result.accept(new RexShuttle() {
            @Override
            public RexNode visitSubQuery(RexSubQuery subquery) {
                RelNode body = lift(subquery.rel);
                return super.visitSubQuery(body == subquery.rel ? subquery : subquery.clone(body));
            }

            @Override
            public RexNode visitDynamicParam(RexDynamicParam parameter) {
                // An unbound parameter would be taken for a lifted one.
                cacheable &= parameter.getIndex() < boundCount;
                return parameter;
            }
        });
        if (reach == Reach.OPERANDS) {
            boolean computes = result instanceof Filter || result instanceof Project || result instanceof Join;
            return computes ? result.accept(new OperandLifter(node == output && node instanceof Project)) : result;
        } else if (result instanceof Filter filter) {
            return filter.copy(filter.getTraitSet(), filter.getInput(), liftConjuncts(filter.getCondition()));
        }
        return result;
    }

    private CommonTable.Definition lift(CommonTable.Definition definition) {
        CommonTable.Definition result = definitions.get(definition.id());
        if (result == null) {
            result = definition.withBody(lift(definition.body()));
            definitions.put(definition.id(), result);
            context.add(definition.materialization());
        }
        return result;
    }

    private void note(RelOptTable table) {
        TableSnapshot snapshot = table.unwrap(TableSnapshot.class);
        if (snapshot == null) {
            // Nothing would tell when such a table changes.
            cacheable = false;
        } else {
            tables.put(snapshot.identity(), table);
            context.add(List.of(snapshot.identity(), snapshot.rowType(), snapshot.keys()));
        }
    }

    private RexNode liftConjuncts(RexNode condition) {
        if (condition.isA(SqlKind.AND)) {
            RexCall and = (RexCall) condition;
            return and.clone(
                    and.getType(),
                    and.getOperands().stream().map(this::liftConjuncts).toList());
        }
        if (condition instanceof RexCall call && call.isA(SqlKind.BINARY_COMPARISON)) {
            RexNode a = call.getOperands().get(0);
            RexNode b = call.getOperands().get(1);
            if (a instanceof RexInputRef != b instanceof RexInputRef) {
                return call.clone(call.getType(), List.of(parameter(a), parameter(b)));
            }
        }
        return condition;
    }

    /** Lifts each largest operand that is made of literals alone. */
    private final class OperandLifter extends RexShuttle {
        private final Set<RexNode> constantCalls = Sets.newIdentityHashSet();

        /** Elsewhere, a call that can fail for some parameter could no longer move below a join. */
        private final boolean isOutput;

        OperandLifter(boolean isOutput) {
            this.isOutput = isOutput;
        }

        @Override
        public RexNode visitCall(RexCall call) {
            RexCall visited = (RexCall) super.visitCall(call);
            if (visited.getOperands().stream().allMatch(this::isConstant)) {
                constantCalls.add(visited);
            } else if (call.isA(WITH_LIFTED_OPERANDS)
                    && (isOutput
                            || !evaluator.canFail(
                                    withConstants(visited, operand -> new RexDynamicParam(operand.getType(), 0))))) {
                return withConstants(visited, QueryShape.this::parameter);
            }
            return visited;
        }

        private RexCall withConstants(RexCall call, UnaryOperator<RexNode> replacement) {
            return call.clone(
                    call.getType(),
                    call.getOperands().stream()
                            .map(operand -> isConstant(operand) ? replacement.apply(operand) : operand)
                            .toList());
        }

        private boolean isConstant(RexNode node) {
            return node instanceof RexLiteral || constantCalls.contains(node);
        }
    }

    /** Equal constants share a parameter, so that subplans that were the same stay the same. */
    private RexNode parameter(RexNode operand) {
        RexLiteral constant = operand instanceof RexInputRef ? null : evaluator.fold(operand);
        if (constant == null || constant.isNull()) {
            return operand;
        }
        return lifted.computeIfAbsent(constant, key -> {
            values.add(evaluator.value(constant));

            return new RexDynamicParam(operand.getType(), values.size() - 1);
        });
    }
}
