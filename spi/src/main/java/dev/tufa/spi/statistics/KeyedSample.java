package dev.tufa.spi.statistics;

/**
 * What a table holds for each of some keys.
 *
 * @param counts by key, how many rows hold it
 * @param rows for each key that the table holds, in the keys' order, one of its rows chosen by chance
 */
public record KeyedSample(long[] counts, RowSample rows) {}
