package dev.tufa.functions.time;

import dev.tufa.functions.Errors;
import dev.tufa.functions.RunContext;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** The present moment, and AT TIME ZONE. */
public final class Clocks {
    public static final String SIGNATURES = """
            now,current_timestamp,transaction_timestamp,statement_timestamp() timestamptz safe
            current_timestamp(int4) timestamptz = now safe
            clock_timestamp() timestamptz safe volatile
            current_date() date safe
            localtimestamp() timestamp safe
            localtimestamp(int4) timestamp safe
            localtime,current_time() time safe
            localtime,current_time(int4) time safe
            timezone(text, timestamptz) timestamp = clockIn vetted
            timezone(text, timestamp) timestamptz = instantIn vetted
            timezone(interval, timestamptz) timestamp = clockAt
            timezone(interval, timestamp) timestamptz = instantAt
            """;

    /** A zone named by an argument. */
    public record Zone(ZoneId id) {
        public static Zone of(String name) {
            return new Zone(Zones.named(name));
        }
    }

    private Clocks() {}

    public static long now(RunContext context) {
        return Calendars.toMicros(context.now());
    }

    public static long now(long digits, RunContext context) {
        return round(now(context), digits);
    }

    private static long round(long micros, long digits) {
        return DateCasts.round(micros, (int) Math.max(digits, 0));
    }

    public static long clockTimestamp() {
        return Calendars.toMicros(Instant.now());
    }

    public static long currentDate(RunContext context) {
        return Calendars.dayOf(localtimestamp(context));
    }

    public static long localtimestamp(RunContext context) {
        return Zones.toLocal(now(context), context.zone());
    }

    public static long localtimestamp(long digits, RunContext context) {
        return round(localtimestamp(context), digits);
    }

    public static long localtime(RunContext context) {
        return Calendars.timeOf(localtimestamp(context));
    }

    public static long localtime(long digits, RunContext context) {
        return round(localtime(context), digits);
    }

    public static long clockIn(Zone zone, long instant) {
        return Zones.toLocal(instant, zone.id());
    }

    public static long instantIn(Zone zone, long local) {
        return Zones.toInstant(local, zone.id());
    }

    public static long clockAt(Interval offset, long instant) {
        return Zones.toLocal(instant, fixed(offset));
    }

    public static long instantAt(Interval offset, long local) {
        return Zones.toInstant(local, fixed(offset));
    }

    private static ZoneOffset fixed(Interval offset) {
        long seconds = offset.micros() / Calendars.SECOND;
        if (offset.months() != 0 || offset.days() != 0 || Math.abs(seconds) > ZoneOffset.MAX.getTotalSeconds()) {
            throw Errors.invalidParameter("interval time zone \"" + offset + "\" must be a time of at most 18 hours");
        }
        return ZoneOffset.ofTotalSeconds((int) seconds);
    }
}
