package dev.tufa.spi.data;

import java.nio.ByteBuffer;

/** Numbers at seven bits to a byte, low bits first, with the sign in the lowest. Stored databases depend on this form. */
public final class Varints {
    public static final int MAX_BYTES = 10;

    private Varints() {}

    public static void write(long value, ByteBuffer out) {
        long rest = (value << 1) ^ (value >> 63);
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            out.put((byte) (rest | 0x80));
        }
        out.put((byte) rest);
    }

    public static long read(ByteBuffer in) {
        long folded = 0;
        byte next = -1;
        for (int shift = 0; next < 0; shift += 7) {
            next = in.get();
            folded |= (next & 0x7FL) << shift;
        }
        return (folded >>> 1) ^ -(folded & 1);
    }
}
