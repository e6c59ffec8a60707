package dev.tufa.jdbc;

import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/**
 * Converts between {@code java.time} and the date classes of {@code java.sql}, field by field, so that both print the
 * same date even where the old classes use the Julian calendar.
 */
@SuppressWarnings({"JavaUtilDate", "JavaInstantGetSecondsGetNano", "JavaLocalTimeGetNano"})
final class LegacyTimes {
    private static final int NANOS_PER_MILLI = 1_000_000;

    private LegacyTimes() {}

    static Object toJavaTime(java.util.Date value, Calendar zone, boolean wantsInstant) {
        if (wantsInstant && !(value instanceof Date || value instanceof Time)) {
            return value.toInstant().atOffset(ZoneOffset.UTC);
        }
        Calendar fields = new GregorianCalendar(zone.getTimeZone(), Locale.ROOT);
        fields.setTime(value);
        int year = fields.get(Calendar.YEAR);
        LocalDateTime local = LocalDateTime.of(
                fields.get(Calendar.ERA) == GregorianCalendar.BC ? 1 - year : year,
                fields.get(Calendar.MONTH) + 1,
                fields.get(Calendar.DAY_OF_MONTH),
                fields.get(Calendar.HOUR_OF_DAY),
                fields.get(Calendar.MINUTE),
                fields.get(Calendar.SECOND),
                value instanceof Timestamp timestamp
                        ? timestamp.toInstant().getNano()
                        : fields.get(Calendar.MILLISECOND) * NANOS_PER_MILLI);
        return value instanceof Date ? local.toLocalDate() : value instanceof Time ? local.toLocalTime() : local;
    }

    static Date date(LocalDate value, @Nullable Calendar zone) {
        return new Date(millis(value.atStartOfDay(), zone));
    }

    static Time time(LocalTime value, @Nullable Calendar zone) {
        return new Time(millis(value.atDate(LocalDate.EPOCH), zone));
    }

    static Timestamp timestamp(LocalDateTime value, @Nullable Calendar zone) {
        Timestamp timestamp = new Timestamp(millis(value, zone));
        timestamp.setNanos(value.toLocalTime().getNano());
        return timestamp;
    }

    private static long millis(LocalDateTime value, @Nullable Calendar zone) {
        Calendar fields = new GregorianCalendar(zone == null ? TimeZone.getDefault() : zone.getTimeZone(), Locale.ROOT);
        fields.set(Calendar.ERA, GregorianCalendar.AD);
        fields.set(
                value.getYear(),
                value.getMonthValue() - 1,
                value.getDayOfMonth(),
                value.getHour(),
                value.getMinute(),
                value.getSecond());
        fields.set(Calendar.MILLISECOND, value.getNano() / NANOS_PER_MILLI);
        return fields.getTimeInMillis();
    }
}
