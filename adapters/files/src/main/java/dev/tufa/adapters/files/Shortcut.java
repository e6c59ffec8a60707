package dev.tufa.adapters.files;

import dev.tufa.spi.data.Layout;
import dev.tufa.spi.data.Vector;
import java.math.BigInteger;
import java.util.Arrays;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Reads the commonest fields of a type where they lie, as making a String of each would be most of a load's work. */
sealed interface Shortcut {
    /** Stores a field's value and returns true, or leaves the field to the parser. */
    boolean read(char[] text, int from, int to, Vector target, int row);

    /** Sees what the parser made of the field that {@link #read} has just left to it. */
    default void learn(char[] text, int from, int to, Vector target, int row) {}

    static Shortcut of(RelDataType type, char decimalSeparator) {
        return switch (type.getSqlTypeName()) {
            case SMALLINT -> new PlainNumbers(0, Short.MAX_VALUE, '0');
            case INTEGER -> new PlainNumbers(0, Integer.MAX_VALUE, '0');
            case BIGINT -> new PlainNumbers(0, Long.MAX_VALUE, '0');
            default ->
                type.getSqlTypeName() == SqlTypeName.DECIMAL && Layout.of(type) != Layout.OBJECT
                        ? new PlainNumbers(type.getScale(), greatest(type.getPrecision()), decimalSeparator)
                        : new Repeats();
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

    /** Remembers the values of short fields, for as long as fields turn out to repeat. */
    final class Repeats implements Shortcut {
        private static final int MAX_LENGTH = 32;
        private static final int SLOT_BITS = 13;
        private static final int MIXER = 0x9E3779B1;

        /** Remembering starts after this many fields, so that a small file is not charged for the tables. */
        private static final int WARM_UP = 256;

        /** It stops when misses lead hits by this many. */
        private static final int PATIENCE = 2048;

        private char[] @Nullable [] fields = {};
        private @Nullable Object[] values = {};
        private int missesOverHits;
        private int slot = -1;

        @Override
        public boolean read(char[] text, int from, int to, Vector target, int row) {
            slot = -1;
            if (fields.length == 0 || to - from > MAX_LENGTH || missesOverHits > PATIENCE) {
                return false;
            }
            int hash = 0;
            for (int i = from; i < to; i++) {
                hash = (hash << 5) - hash + text[i];
            }
            slot = (hash * MIXER) >>> (Integer.SIZE - SLOT_BITS);
            char[] known = fields[slot];
            if (known == null || !Arrays.equals(known, 0, known.length, text, from, to)) {
                return false;
            }
            missesOverHits--;
            target.set(row, values[slot]);
            return true;
        }

        @Override
        public void learn(char[] text, int from, int to, Vector target, int row) {
            if (++missesOverHits == WARM_UP && fields.length == 0) {
                fields = new char[1 << SLOT_BITS][];
                values = new Object[1 << SLOT_BITS];
            } else if (slot >= 0) {
                fields[slot] = Arrays.copyOfRange(text, from, to);
                values[slot] = target.get(row);
            }
        }
    }
}
