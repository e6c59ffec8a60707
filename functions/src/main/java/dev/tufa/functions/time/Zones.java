package dev.tufa.functions.time;

import dev.tufa.functions.Errors;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneRules;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Time zones by PostgreSQL's names, and the way between instants and a zone's clock. */
public final class Zones {
    private Zones() {}

    /** A zone by region or abbreviation in any letter case, or by an offset, which in POSIX style counts westward. */
    public static ZoneId named(String name) {
        ZoneId zone = find(name);
        if (zone == null) {
            throw Errors.invalidParameter("time zone \"" + name + "\" not recognized");
        }
        return zone;
    }

    static @Nullable ZoneId find(String name) {
        String key = name.toLowerCase(Locale.ROOT);
        Integer minutes = abbreviationMinutes(key);
        if (minutes != null) {
            return ZoneOffset.ofTotalSeconds(minutes * 60);
        }
        String region = Names.REGIONS.get(key);
        if (region != null) {
            return ZoneId.of(region);
        }
        Matcher posix = Names.POSIX.matcher(key);
        if (!posix.matches()) {
            return null;
        }
        int seconds = Integer.parseInt(posix.group(2)) * 3600
                + (posix.group(3) == null ? 0 : Integer.parseInt(posix.group(3)) * 60);
        try {
            return ZoneOffset.ofTotalSeconds(posix.group(1).equals("-") ? seconds : -seconds);
        } catch (DateTimeException tooFar) {
            return null;
        }
    }

    private static @Nullable Integer abbreviationMinutes(String abbreviation) {
        return switch (abbreviation) {
            case "utc", "gmt", "z", "zulu", "ut", "uct", "wet" -> 0;
            case "hst" -> -600;
            case "akst" -> -540;
            case "pst", "akdt" -> -480;
            case "pdt", "mst" -> -420;
            case "mdt", "cst" -> -360;
            case "cdt", "est" -> -300;
            case "edt", "ast" -> -240;
            case "nst" -> -210;
            case "adt", "brt" -> -180;
            case "cet", "bst", "met", "wat" -> 60;
            case "cest", "eet", "ist", "sast" -> 120;
            case "eest", "msk", "eat" -> 180;
            case "pkt" -> 300;
            case "hkt", "sgt", "awst" -> 480;
            case "jst", "kst" -> 540;
            case "acst" -> 570;
            case "aest" -> 600;
            case "aedt" -> 660;
            case "nzst" -> 720;
            case "nzdt" -> 780;
            default -> null;
        };
    }

    static int offsetSeconds(long instant, ZoneId zone) {
        if (zone instanceof ZoneOffset fixed) {
            return fixed.getTotalSeconds();
        }
        ZoneRules rules = zone.getRules();
        return rules.getOffset(rules.isFixedOffset() ? Instant.EPOCH : Calendars.toInstant(instant))
                .getTotalSeconds();
    }

    /** What the zone's clocks show at an instant. */
    static long toLocal(long instant, ZoneId zone) {
        return instant + offsetSeconds(instant, zone) * Calendars.SECOND;
    }

    /** When the zone's clocks show a time. One that is skipped or repeated is read as standard time. */
    static long toInstant(long local, ZoneId zone) {
        long before = offsetSeconds(local - Calendars.DAY, zone) * Calendars.SECOND;
        long after = offsetSeconds(local + Calendars.DAY, zone) * Calendars.SECOND;
        // Near a change of offset, the later one holds wherever it gives back the same clock time.
        return local - (before == after || toLocal(local - after, zone) == local ? after : before);
    }

    /** Loaded on first use, as the zone database is slow to read. */
    private static final class Names {
        static final Pattern POSIX = Pattern.compile("(?:[a-z]{3,})?([+-]?)(\\d{1,2})(?::(\\d\\d))?");
        static final Map<String, String> REGIONS = new HashMap<>();

        static {
            ZoneId.getAvailableZoneIds().forEach(id -> REGIONS.put(id.toLowerCase(Locale.ROOT), id));
        }
    }
}
