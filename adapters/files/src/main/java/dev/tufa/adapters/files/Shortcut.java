package dev.tufa.adapters.files;

import dev.tufa.spi.data.Layout;
import dev.tufa.spi.data.Vector;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.YearMonth;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** Reads the commonest fields of a type where they lie, as making a String of each would be most of a load's work. */
interface Shortcut {
    Shortcut NONE = (text, from, to, target, row) -> false;
    /** Stores a field's value and returns true, or leaves the field to the parser. */
    boolean read(char[] text, int from, int to, Vector target, int row);

    /** Sees what the parser made of the field that {@link #read} has just left to it. */
    default void learn(Vector target, int row) {}

    static Shortcut of(RelDataType type, char decimalSeparator) {
        return switch (type.getSqlTypeName()) {
            case SMALLINT -> new PlainNumbers(0, Short.MAX_VALUE, '0');
            case INTEGER -> new PlainNumbers(0, Integer.MAX_VALUE, '0');
            case BIGINT -> new PlainNumbers(0, Long.MAX_VALUE, '0');
            case DECIMAL ->
                Layout.of(type) == Layout.OBJECT
                        ? NONE
                        : new PlainNumbers(type.getScale(), greatest(type.getPrecision()), decimalSeparator);
            case DATE -> new IsoDates();
            case CHAR, VARCHAR -> new RepeatedTexts();
            default -> NONE;
        };
    }

    private static long greatest(int digits) {
        return BigInteger.TEN.pow(Math.min(digits, Layout.MAX_LONG_DIGITS)).longValue() - 1;
    }

    /**
     * Digits that need no rounding and are sure to fit.
     *
     * @param point what starts the fraction; a digit where there can be none
     */
    record PlainNumbers(int scale, long greatest, char point) implements Shortcut {
        @Override
        public boolean read(char[] text, int from, int to, Vector target, int row) {
            int start = from < to && text[from] == '-' ? from + 1 : from;
            int wholeEnd = to;
            long value = 0;
            for (int i = start; i < to; i++) {
                int digit = text[i] - '0';
                if (digit >= 0 && digit <= 9) {
                    value = value * 10 + digit;
                } else if (text[i] == point && wholeEnd == to) {
                    wholeEnd = i;
                } else {
                    return false;
                }
            }
            int decimals = Math.max(to - wholeEnd - 1, 0);
            if (wholeEnd == start || decimals > scale || wholeEnd - start + scale > Layout.MAX_LONG_DIGITS) {
                return false;
            }
            for (; decimals < scale; decimals++) {
                value *= 10;
            }
            target.longs[row] = start > from ? -value : value;
            return value <= greatest;
        }
    }

    /** Dates such as 2024-02-29. */
    final class IsoDates implements Shortcut {
        private static final int LENGTH = 10;

        @Override
        public boolean read(char[] text, int from, int to, Vector target, int row) {
            if (to - from != LENGTH || text[from + 4] != '-' || text[from + 7] != '-') {
                return false;
            }
            int year = twoDigits(text, from) * 100 + twoDigits(text, from + 2);
            int month = twoDigits(text, from + 5);
            int day = twoDigits(text, from + 8);
            if (year < 1
                    || month < 1
                    || month > 12
                    || day < 1
                    || (day > 28 && !YearMonth.of(year, month).isValidDay(day))) {
                return false;
            }
            target.longs[row] = LocalDate.of(year, month, day).toEpochDay();
            return true;
        }

        /** Far below zero if they are not digits. */
        private static int twoDigits(char[] text, int at) {
            int tens = text[at] - '0';
            int units = text[at + 1] - '0';
            return (tens | units | (9 - tens) | (9 - units)) < 0 ? -100_000 : tens * 10 + units;
        }
    }

    /** Gives equal short texts one String, for as long as they turn out to repeat. */
    final class RepeatedTexts implements Shortcut {
        private static final int MAX_LENGTH = 32;
        private static final int SLOT_BITS = 10;
        private static final int MIXER = 0x9E3779B1;

        /** It gives up when misses lead hits by this many. */
        private static final int PATIENCE = 512;

        private final @Nullable String[] known = new String[1 << SLOT_BITS];
        private int missesOverHits;
        private int slot;

        @Override
        public boolean read(char[] text, int from, int to, Vector target, int row) {
            int length = to - from;
            if (length == 0 || length > MAX_LENGTH || missesOverHits > PATIENCE) {
                slot = -1;
                return false;
            }
            int sample = ((text[from] * 31 + text[from + length / 2]) * 31 + text[to - 1]) * 31
                    + text[from + length * 3 / 4];
            slot = ((sample * 31 + length) * MIXER) >>> (Integer.SIZE - SLOT_BITS);
            String candidate = known[slot];
            if (candidate == null || candidate.length() != length || !isAt(candidate, text, from)) {
                missesOverHits++;
                return false;
            }
            missesOverHits--;
            target.objects[row] = candidate;
            return true;
        }

        private static boolean isAt(String candidate, char[] text, int from) {
            for (int i = 0; i < candidate.length(); i++) {
                if (candidate.charAt(i) != text[from + i]) {
                    return false;
                }
            }
            return true;
        }

        @Override
        public void learn(Vector target, int row) {
            if (slot >= 0) {
                known[slot] = (String) target.objects[row];
            }
        }
    }
}
