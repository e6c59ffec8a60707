package dev.tufa.functions.time;

import static dev.tufa.functions.time.Calendars.DAY;
import static dev.tufa.functions.time.Calendars.DAYS_PER_MONTH;
import static dev.tufa.functions.time.Calendars.SECOND;

import dev.tufa.functions.Errors;
import java.util.function.DoubleUnaryOperator;

/** Arithmetic on intervals. */
public final class Intervals {
    public static final String SIGNATURES = """
            +(interval, interval) interval = add
            -(interval, interval) interval = subtract
            -(interval) interval = negate
            *(interval, float8) interval = multiply
            *(float8, interval) interval = multiplied
            /(interval, float8) interval = divide
            date_trunc(text, interval) interval = truncate
            justify_days(interval) interval
            justify_hours(interval) interval
            justify_interval(interval) interval
            """;

    private static final double SECONDS_PER_DAY = 86_400;

    private Intervals() {}

    public static Interval add(Interval a, Interval b) {
        return Interval.of(
                (long) a.months() + b.months(), (long) a.days() + b.days(), addMicros(a.micros(), b.micros()));
    }

    static long addMicros(long a, long b) {
        try {
            return Math.addExact(a, b);
        } catch (ArithmeticException overflow) {
            throw Interval.outOfRange();
        }
    }

    public static Interval subtract(Interval a, Interval b) {
        return add(a, negate(b));
    }

    public static Interval negate(Interval interval) {
        return Interval.of(-(long) interval.months(), -(long) interval.days(), addMicros(~interval.micros(), 1));
    }

    public static Interval multiply(Interval interval, double factor) {
        return scale(interval, part -> part * factor);
    }

    public static Interval multiplied(double factor, Interval interval) {
        return multiply(interval, factor);
    }

    public static Interval divide(Interval interval, double divisor) {
        if (divisor == 0) {
            throw Errors.divisionByZero();
        }
        return scale(interval, part -> part / divisor);
    }

    /** Scales each part; fractions of months spill into days, and of days into time, but nothing carries upward. */
    private static Interval scale(Interval interval, DoubleUnaryOperator scale) {
        double months = scale.applyAsDouble(interval.months());
        double days = scale.applyAsDouble(interval.days());
        double spilledDays = toMicroDigits(months % 1 * DAYS_PER_MONTH);
        double spilledSeconds = toMicroDigits((days % 1 + spilledDays - (long) spilledDays) * SECONDS_PER_DAY);
        long carriedDays = (long) (spilledSeconds / SECONDS_PER_DAY);
        double micros = Math.rint(
                scale.applyAsDouble((double) interval.micros()) + spilledSeconds % SECONDS_PER_DAY * (double) SECOND);
        if (!(Math.abs(micros) < 0x1p63 && Math.abs(days) < 0x1p31)) {
            throw Interval.outOfRange();
        }
        return Interval.of((long) months, (long) days + (long) spilledDays + carriedDays, (long) micros);
    }

    private static double toMicroDigits(double value) {
        return Math.rint(value * (double) SECOND) / (double) SECOND;
    }

    public static Interval truncate(Field unit, Interval interval) {
        if (unit.months > 0) {
            return new Interval(interval.months() / unit.months * unit.months, 0, 0);
        }
        if (!unit.isTimeOfDay() && unit != Field.DAY) {
            throw unit.unsupportedFor("interval");
        }
        long micros = unit == Field.DAY ? 0 : interval.micros() / unit.micros * unit.micros;
        return new Interval(interval.months(), interval.days(), micros);
    }

    /** Carries each 30 days into a month, leaving months and days with one sign. */
    public static Interval justifyDays(Interval interval) {
        long days = (long) interval.months() * DAYS_PER_MONTH + interval.days();
        return Interval.of(days / DAYS_PER_MONTH, days % DAYS_PER_MONTH, interval.micros());
    }

    /** Carries each 24 hours into a day, leaving days and time with one sign. */
    public static Interval justifyHours(Interval interval) {
        return withOneSign(interval.months(), interval.days() + Calendars.dayOf(interval.micros()), interval);
    }

    public static Interval justifyInterval(Interval interval) {
        return justifyDays(withOneSign(0, interval.wholeDays(), interval));
    }

    private static Interval withOneSign(int months, long flooredDays, Interval source) {
        long time = Calendars.timeOf(source.micros());
        return flooredDays < 0 && time > 0
                ? Interval.of(months, flooredDays + 1, time - DAY)
                : Interval.of(months, flooredDays, time);
    }
}
