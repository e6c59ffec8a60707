package dev.tufa.execution.join;

import dev.tufa.spi.table.KeyFilter;
import java.util.function.Supplier;

/**
 * The keys of a join's build side, offered to the scans on its probe side.
 *
 * @param filter made when a scan first wants it
 */
public record BuildKeys(int rows, Supplier<KeyFilter> filter) {}
