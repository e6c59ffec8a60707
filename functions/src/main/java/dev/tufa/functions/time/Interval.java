package dev.tufa.functions.time;

import dev.tufa.functions.Errors;
import dev.tufa.spi.TufaException;

/** An INTERVAL value. For equality and order, a month is 30 days and a day is 24 hours. */
public record Interval(int months, int days, long micros) implements Comparable<Interval> {
    public static final Interval ZERO = new Interval(0, 0, 0);

    /** Refuses months or days that do not fit. */
    public static Interval of(long months, long days, long micros) {
        if (months != (int) months || days != (int) days) {
            throw outOfRange();
        }
        return new Interval((int) months, (int) days, micros);
    }

    static TufaException outOfRange() {
        return Errors.dateTimeOverflow("interval out of range");
    }

    long wholeDays() {
        return (long) months * Calendars.DAYS_PER_MONTH + days + Calendars.dayOf(micros);
    }

    @Override
    public int compareTo(Interval other) {
        int order = Long.compare(wholeDays(), other.wholeDays());
        return order != 0 ? order : Long.compare(Calendars.timeOf(micros), Calendars.timeOf(other.micros));
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Interval that && compareTo(that) == 0;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(wholeDays() * Calendars.DAY + Calendars.timeOf(micros));
    }

    @Override
    public String toString() {
        return DateTimeText.interval(this);
    }
}
