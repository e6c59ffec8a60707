package dev.tufa.traits;

import java.util.Arrays;

/**
 * Which columns of a stream hold the same value in every row, counting NULL as equal to NULL. A stream hashed or
 * sorted on one of them is hashed or sorted on each, so traits name the first column of each class.
 */
public final class EqualColumns {
    private final int[] first;

    private EqualColumns(int[] first) {
        this.first = first;
    }

    public static EqualColumns none(int columnCount) {
        int[] first = new int[columnCount];
        Arrays.setAll(first, column -> column);
        return new EqualColumns(first);
    }

    public int columnCount() {
        return first.length;
    }

    /** The first column that equals {@code column}. */
    public int first(int column) {
        return first[column];
    }

    public Traits normalize(Traits traits) {
        return traits.map(this::first);
    }

    /** Adds the fact that two columns are equal. */
    public EqualColumns equate(int a, int b) {
        int kept = Math.min(first[a], first[b]);
        int merged = Math.max(first[a], first[b]);
        int[] result = first.clone();
        for (int column = merged; column < result.length; column++) {
            if (result[column] == merged) {
                result[column] = kept;
            }
        }
        return new EqualColumns(result);
    }

    /** These columns followed by {@code right}'s. Padding either side with NULLs keeps the result true. */
    public EqualColumns concat(EqualColumns right) {
        int[] result = Arrays.copyOf(first, first.length + right.first.length);
        for (int column = 0; column < right.first.length; column++) {
            result[first.length + column] = first.length + right.first[column];
        }
        return new EqualColumns(result);
    }

    /** For each column here, the first output that copies it or an equal column, or -1. See {@link #select}. */
    public int[] targets(int[] sources) {
        int[] targets = new int[first.length];
        Arrays.fill(targets, -1);
        for (int output = sources.length - 1; output >= 0; output--) {
            if (sources[output] >= 0) {
                targets[first[sources[output]]] = output;
            }
        }
        for (int column = 0; column < first.length; column++) {
            targets[column] = targets[first[column]];
        }
        return targets;
    }

    /** The classes of a stream whose column {@code i} copies column {@code sources[i]}, or is new if that is -1. */
    public EqualColumns select(int[] sources) {
        int[] targets = targets(sources);
        int[] result = new int[sources.length];
        Arrays.setAll(result, output -> sources[output] < 0 ? output : targets[sources[output]]);
        return new EqualColumns(result);
    }
}
