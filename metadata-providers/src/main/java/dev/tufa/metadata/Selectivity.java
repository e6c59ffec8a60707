package dev.tufa.metadata;

import dev.tufa.spi.Evaluator;
import dev.tufa.spi.statistics.ColumnStatistics;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;

/** Estimates the share of rows that pass a condition. */
final class Selectivity {
    private static final double UNKNOWN_GUESS = 0.25;
    private static final double INEQUALITY_GUESS = 1.0 / 3;
    private static final double PATTERN_GUESS = 0.05;
    private static final double EXISTS_GUESS = 0.5;

    private final Evaluator evaluator;

    Selectivity(Evaluator evaluator) {
        this.evaluator = evaluator;
    }

    Sourced of(Condition condition, Columns input) {
        return independent(condition, input);
    }

    private Sourced independent(Condition condition, Columns input) {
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
                Sourced share = of(part, input);
                product = product.times(share.with(1 - share.value()));
            }
            return product.with(1 - product.value());
        }
        for (Condition part : condition.conjuncts()) {
            product = product.times(independent(part, input));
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
                    : new Sourced(share, estimate.source().weakest(Source.HISTOGRAM));
        }
        ColumnStatistics statistics = input.valueStatistics(column);
        if (statistics == null) {
            boolean points = values.ranges().asRanges().stream().allMatch(ValueSet::isSingle);
            return new Sourced(
                    Coverage.guess(values, estimate).share(),
                    points ? estimate.source().weakest(Source.DISTINCT_COUNTS) : Source.GUESS);
        }
        ValueSet left = estimate.allowed() == ValueSet.ALL
                ? ValueSet.NOT_NULL
                : estimate.allowed().and(ValueSet.NOT_NULL);
        double before = Coverage.of(left, statistics).share();
        double after = Coverage.of(left.and(values), statistics).share();
        double part = before > 0 ? Math.min(1, after / before) : 0;
        return new Sourced(nulls + part * (1 - estimate.nullShare()), Source.HISTOGRAM);
    }

    private Sourced guess(RexNode expression, Columns input) {
        if (!(expression instanceof RexCall call)) {
            return Sourced.guess(EXISTS_GUESS);
        }
        if (call instanceof RexSubQuery) {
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
        ColumnEstimate a = ExpressionValues.of(call.getOperands().get(0), input, evaluator);
        ColumnEstimate b = ExpressionValues.of(call.getOperands().get(1), input, evaluator);
        double share = (1 - a.nullShare()) * (1 - b.nullShare()) / Math.max(a.domain(), b.domain());
        return new Sourced(share, a.source().weakest(b.source()).weakest(Source.DISTINCT_COUNTS));
    }
}
