package dev.tufa.cost;

/**
 * What the engine's basic steps take, in nanoseconds of one thread.
 *
 * @param scanValue reading one column of one row
 * @param call one operator or function of an expression
 * @param build adding a row to a join's hash table
 * @param keyFilter testing a row against the keys of a join's build side, while it is scanned
 * @param probe looking up a key in a join's hash table that fits the cache
 * @param group finding a row's group in a hash table that fits the cache
 * @param newGroup making a group, and later yielding it
 * @param accumulate adding a value to one aggregate
 * @param cacheMiss what a look-up adds when the table is far larger than the cache
 * @param compare one comparison of a sort, with its share of moving rows
 * @param copyByte writing one byte of a row to a buffer and reading it back
 */
public record Rates(
        double scanValue,
        double call,
        double build,
        double keyFilter,
        double probe,
        double group,
        double newGroup,
        double accumulate,
        double cacheMiss,
        double compare,
        double copyByte) {
    /** Fitted by {@code benchmarks/run calibration}. */
    public static final Rates DEFAULT = new Rates(0.15, 0.47, 10.1, 2.6, 6.3, 4.5, 14.7, 1.1, 38.6, 5.2, 0.01);

    /** The size of a hash table at which half of its look-ups miss the cache. */
    private static final double CACHE_BYTES = 16 << 20;

    /** What a look-up adds for cache misses in a table of this size. */
    public double miss(double tableBytes) {
        return cacheMiss * tableBytes / (tableBytes + CACHE_BYTES);
    }
}
