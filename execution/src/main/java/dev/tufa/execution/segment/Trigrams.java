package dev.tufa.execution.segment;

/**
 * A word that sums up a text, with a hashed bit for each run of three bytes in it. A text can contain another only if
 * its word has all the other's bits.
 */
public final class Trigrams {
    /** A longer text sets nearly every bit. */
    static final int USEFUL_LENGTH = 128;

    private static final int MIXER = 0x9E3779B1;

    private Trigrams() {}

    public static long of(byte[] text, int from, int to) {
        long bits = 0;
        int window = 0;
        for (int i = from; i < to; i++) {
            window = (window | (text[i] & 0xFF)) << Byte.SIZE;
            bits |= i - from < 2 ? 0 : 1L << ((window * MIXER) >>> 26);
        }
        return bits;
    }
}
