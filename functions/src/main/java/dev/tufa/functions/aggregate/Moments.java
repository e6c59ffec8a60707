package dev.tufa.functions.aggregate;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Sums of x and y, and of the products of their deviations from the means, updated as Youngs and Cramer do so that a
 * large mean costs no digits. A call of one argument uses it for both.
 */
final class Moments implements Accumulator {
    private final Function<Moments, @Nullable Double> finisher;
    double count;
    double sumX;
    double sumY;
    double xx;
    double yy;
    double xy;

    /** The finisher sees one row at least. */
    Moments(Function<Moments, @Nullable Double> finisher) {
        this.finisher = finisher;
    }

    @Override
    public void add(@Nullable Object[] arguments) {
        if (arguments[0] instanceof Double y && arguments[arguments.length - 1] instanceof Double x) {
            count++;
            sumX += x;
            sumY += y;
            // For the first row these are zero, or NaN if it is not finite.
            double dx = x * count - sumX;
            double dy = y * count - sumY;
            double weight = count == 1 ? 0 : 1 / (count * (count - 1));
            xx += dx * dx * weight;
            yy += dy * dy * weight;
            xy += dx * dy * weight;
        }
    }

    @Override
    public void merge(Accumulator other) {
        Moments that = (Moments) other;
        if (count > 0 && that.count > 0) {
            double dx = sumX / count - that.sumX / that.count;
            double dy = sumY / count - that.sumY / that.count;
            double weight = count * that.count / (count + that.count);
            xx += dx * dx * weight;
            yy += dy * dy * weight;
            xy += dx * dy * weight;
        }
        count += that.count;
        sumX += that.sumX;
        sumY += that.sumY;
        xx += that.xx;
        yy += that.yy;
        xy += that.xy;
    }

    @Override
    public @Nullable Object result() {
        return count == 0 ? null : finisher.apply(this);
    }
}
