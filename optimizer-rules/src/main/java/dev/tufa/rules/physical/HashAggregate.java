package dev.tufa.rules.physical;

import dev.tufa.enforcers.PhysicalRel;
import java.util.List;
import org.apache.calcite.rel.core.AggregateCall;

/**
 * Groups rows in a hash table. The output is the keys, then a column for each call. With no keys it yields one row,
 * even from an empty input.
 */
public final class HashAggregate extends PhysicalRel {
    /** Which part of the work a node does. A FINAL is always over an Exchange over its PARTIAL. */
    public enum Phase {
        /** All of it: the rows of a group are in one partition. */
        SINGLE,
        /** Within each partition. A call's column holds the engine's own state, whatever its declared type. */
        PARTIAL,
        /** Merges the states of a PARTIAL. */
        FINAL
    }

    private final Phase phase;
    private final List<Integer> keys;
    private final List<AggregateCall> calls;

    HashAggregate(Header header, Phase phase, List<Integer> keys, List<AggregateCall> calls) {
        super(header);
        this.phase = phase;
        this.keys = keys;
        this.calls = calls;
    }

    public Phase phase() {
        return phase;
    }

    /** Input columns, ascending. Those of a FINAL are the first columns of its PARTIAL. */
    public List<Integer> keys() {
        return keys;
    }

    /** A FINAL has the very calls of its PARTIAL, so their arguments are columns of the PARTIAL's input. */
    public List<AggregateCall> calls() {
        return calls;
    }

    @Override
    protected HashAggregate with(Header header) {
        return new HashAggregate(header, phase, keys, calls);
    }
}
