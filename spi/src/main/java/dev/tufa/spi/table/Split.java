package dev.tufa.spi.table;

import java.io.Serializable;

/**
 * The rows {@code [from, to)} of one part of a table, such as a segment or a row group. Any range inside a split is a
 * split too, which lets a caller share work more finely or take a sample.
 */
public record Split(int part, int from, int to) implements Serializable {
    public int rows() {
        return to - from;
    }
}
