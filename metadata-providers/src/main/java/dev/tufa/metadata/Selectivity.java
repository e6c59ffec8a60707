package dev.tufa.metadata;

import dev.tufa.spi.Evaluator;
import dev.tufa.spi.rex.SingleRow;
import dev.tufa.spi.statistics.ColumnStatistics;
import dev.tufa.spi.statistics.RowSample;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;

/** Estimates the share of rows that pass a condition. */
final class Selectivity {
    private static final double UNKNOWN_GUESS = 0.25;
    private static final double INEQUALITY_GUESS = 1.0 / 3;
    private static final double PATTERN_GUESS = 0.05;
    private static final double EXISTS_GUESS = 0.5;

    private static final int FIRST_TRIED_ROWS = 256;
    private static final int MAX_EVALUATED_ROWS = 2048;

    /** So many passing rows tell a share to within an eighth; where they come cheap, to within a sixteenth. */
    private static final int ENOUGH_HITS = 64;

    private static final int ENOUGH_CHEAP_HITS = 256;

    private static final int MAX_MEASURED_RANGES = 100;

    private final Evaluator evaluator;

    Selectivity(Evaluator evaluator) {
        this.evaluator = evaluator;
    }

    Sourced of(Condition condition, Columns input) {
        Sourced product = Sourced.exact(1);
        Map<BaseTable, List<Condition>> byTable = new LinkedHashMap<>();
        for (Condition conjunct : condition.conjuncts()) {
            BaseTable table = SampleFilter.tableOf(conjunct, input);
            // A sample does not know what earlier filters have removed.
            if (table == null || conjunct.columns().anyMatch(column -> input.isRestricted(column))) {
                product = product.times(independent(conjunct, input, true));
            } else {
                byTable.computeIfAbsent(table, key -> new ArrayList<>()).add(conjunct);
            }
        }
        for (Map.Entry<BaseTable, List<Condition>> entry : byTable.entrySet()) {
            product = product.times(ofOneTable(entry.getKey(), entry.getValue(), input));
        }
        return product;
    }

    private Sourced ofOneTable(BaseTable table, List<Condition> conjuncts, Columns input) {
        if (conjuncts.size() == 1 && conjuncts.get(0) instanceof Condition.In in) {
            return ofValues(in.column(), in.values(), input);
        }
        SampleFilter filter = new SampleFilter(table, evaluator);
        Sourced tried = Sourced.exact(1);
        Sourced untried = Sourced.exact(1);
        for (Condition conjunct : conjuncts) {
            Sourced share = independent(conjunct, input, false);
            if (filter.add(conjunct, input)) {
                tried = tried.times(share);
            } else {
                untried = untried.times(share);
            }
        }
        RowSample sample = filter.columns().isEmpty() ? null : table.sample(filter.columns());
        return untried.times(sample == null ? tried : corrected(tried, filter, sample, table.rows()));
    }

    /** Tries ever more of a sample until enough rows pass, then weighs that against what independence predicts. */
    private static Sourced corrected(Sourced prior, SampleFilter filter, RowSample sample, double tableRows) {
        int limit = Math.min(sample.size(), filter.isCheap() ? Integer.MAX_VALUE : MAX_EVALUATED_ROWS);
        int enough = filter.isCheap() ? ENOUGH_CHEAP_HITS : ENOUGH_HITS;
        int tried = 0;
        int hits = 0;
        while (tried < limit && hits < enough) {
            int more = Math.min(limit, Math.max(FIRST_TRIED_ROWS, 2 * tried));
            hits += filter.passing(sample, tried, more).length;
            tried = more;
        }
        if (filter.gaveUp() || tried == 0) {
            return prior;
        }
        if (tried >= tableRows) {
            return new Sourced((double) hits / tried, Source.SAMPLE);
        }
        double expected = prior.value() * tried;
        boolean agrees = Math.abs(hits - expected) <= 2 * Math.sqrt(expected * (1 - prior.value()));
        if (agrees && prior.source() != Source.GUESS) {
            return prior;
        }
        return new Sourced(hits > 0 ? (double) hits / tried : prior.value() / (1 + 2 * expected), Source.SAMPLE);
    }

    /** @param sampled whether the branches of an OR may be tried on samples */
    private Sourced independent(Condition condition, Columns input, boolean sampled) {
        if (condition instanceof Condition.In in) {
            return ofValues(in.column(), in.values(), input);
        }
        if (condition instanceof Condition.Other other) {
            Sourced share = guess(other.expression(), input);
            return other.negated() ? share.with(1 - share.value()) : share;
        }
        Sourced product = Sourced.exact(1);
        if (condition instanceof Condition.Any any) {
            for (Condition part : any.parts()) {
                Sourced share = sampled ? of(part, input) : independent(part, input, false);
                product = product.times(share.with(1 - share.value()));
            }
            return product.with(1 - product.value());
        }
        for (Condition part : condition.conjuncts()) {
            product = product.times(independent(part, input, sampled));
        }
        return product;
    }

    /** The share of the rows whose column holds one of the values, given what earlier filters have left of it. */
    static Sourced ofValues(int column, ValueSet values, Columns input) {
        ColumnEstimate estimate = input.column(column);
        double nulls = values.hasNull() ? estimate.nullShare() : 0;
        if (values.hasEveryValue() || values.ranges().isEmpty()) {
            double share = nulls + (values.hasEveryValue() ? 1 - estimate.nullShare() : 0);
            return estimate.source() == Source.GUESS && share == 0
                    ? Sourced.guess(PATTERN_GUESS)
                    : new Sourced(share, estimate.source() == Source.GUESS ? Source.GUESS : Source.HISTOGRAM);
        }
        ColumnStatistics statistics = input.valueStatistics(column);
        if (statistics == null) {
            Double computed = input.computedShare(column, values);
            if (computed != null) {
                return new Sourced(computed, Source.DISTINCT_COUNTS);
            }
            boolean points = values.ranges().asRanges().stream().allMatch(ValueSet::isSingle);
            return new Sourced(
                    Coverage.guess(values, estimate).share(),
                    points ? estimate.source().weakest(Source.DISTINCT_COUNTS) : Source.GUESS);
        }
        ValueSet left = estimate.allowed();
        // Each branch of a long OR comes here, and finds the list of all the branches' values already applied.
        double before = left.size() > MAX_MEASURED_RANGES
                ? Math.min(1, estimate.domain() / Math.max(1, statistics.distinct()))
                : Coverage.of(left.and(ValueSet.NOT_NULL), statistics).share();
        double after = Coverage.of(new ValueSet(left.and(values).ranges(), false), statistics)
                .share();
        double part = before > 0 ? Math.min(1, after / before) : 0;
        return new Sourced(nulls + part * (1 - estimate.nullShare()), Source.HISTOGRAM);
    }

    private Sourced guess(RexNode expression, Columns input) {
        if (!(expression instanceof RexCall call) || call instanceof RexSubQuery) {
            return Sourced.guess(EXISTS_GUESS);
        }
        return switch (call.getKind()) {
            case EQUALS, IS_NOT_DISTINCT_FROM -> equality(call, input);
            case NOT_EQUALS, IS_DISTINCT_FROM -> {
                Sourced equal = equality(call, input);
                yield equal.with(1 - Math.min(0.5, equal.value()));
            }
            case LESS_THAN, LESS_THAN_OR_EQUAL, GREATER_THAN, GREATER_THAN_OR_EQUAL -> Sourced.guess(INEQUALITY_GUESS);
            case LIKE, IS_NULL -> Sourced.guess(PATTERN_GUESS);
            case IS_NOT_NULL -> Sourced.guess(1 - PATTERN_GUESS);
            default -> Sourced.guess(UNKNOWN_GUESS);
        };
    }

    private Sourced equality(RexCall call, Columns input) {
        if (RexUtil.findOperatorCall(SingleRow.AT_MOST_ONE_ROW, call) != null) {
            // This only repeats, with a check, the equality that the join with the subquery has applied.
            return Sourced.exact(1);
        }
        ColumnEstimate a = ExpressionValues.of(call.getOperands().get(0), input, evaluator);
        ColumnEstimate b = ExpressionValues.of(call.getOperands().get(1), input, evaluator);
        double share = (1 - a.nullShare()) * (1 - b.nullShare()) / Math.max(a.domain(), b.domain());
        return new Sourced(share, a.source().weakest(b.source()).weakest(Source.DISTINCT_COUNTS));
    }
}
