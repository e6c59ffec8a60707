package dev.tufa.execution.aggregate;

import dev.tufa.spi.data.Vector;

/** Maps keys to group numbers. A table starts with the cheapest kind, and moves on when the keys no longer suit it. */
interface GroupIndex {
    /** Numbers each row's group, adding the new ones; or returns false, having added none, if the keys do not suit. */
    boolean locate(Vector[] keys, int size, int[] groups);

    /** Numbers each row's group, or gives -1. Many threads may do this at once, with keys that have no dictionary. */
    void find(Vector[] keys, int size, int[] groups);

    /** The heap that the index holds, and has reserved. */
    long bytes();
}
