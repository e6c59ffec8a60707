package dev.tufa.spi.statistics;

/**
 * The values of a column that are worth looking up in the columns that it is joined with: the frequent ones, most
 * frequent first, and then the others among those of some rows drawn by chance. Each is given as a long that stands for
 * it. Tables remember their answers by the identity of this object.
 *
 * @param frequent how many of the keys are frequent ones
 * @param rowChance the chance of each row to have been drawn
 */
public record ProbeKeys(long[] keys, int frequent, double rowChance) {}
