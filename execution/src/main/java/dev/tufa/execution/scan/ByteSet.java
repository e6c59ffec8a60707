package dev.tufa.execution.scan;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Collection;

/** A set of texts that is probed with UTF-8 bytes, by binary search on length and then content. */
final class ByteSet {
    private final byte[][] sorted;

    ByteSet(Collection<String> texts) {
        sorted = texts.stream().map(text -> text.getBytes(UTF_8)).toArray(byte[][]::new);
        Arrays.sort(sorted, (left, right) -> compare(left, right, 0, right.length));
    }

    boolean contains(byte[] data, int from, int to) {
        int low = 0;
        int high = sorted.length - 1;
        while (low <= high) {
            int middle = (low + high) >>> 1;
            int order = compare(sorted[middle], data, from, to);
            if (order == 0) {
                return true;
            } else if (order < 0) {
                low = middle + 1;
            } else {
                high = middle - 1;
            }
        }
        return false;
    }

    private static int compare(byte[] text, byte[] data, int from, int to) {
        int longer = text.length - (to - from);
        return longer != 0 ? longer : Arrays.compare(text, 0, text.length, data, from, to);
    }
}
