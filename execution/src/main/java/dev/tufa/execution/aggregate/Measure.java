package dev.tufa.execution.aggregate;

import dev.tufa.execution.codegen.Column;
import java.util.List;

/** A part of a group's state. Calls that need the same measure share it, as SUM and AVG of one column do. */
sealed interface Measure permits SquareSum, Count, ExactSum, FloatSum, Extreme, Chosen, Collected, Accumulated {
    /** Where a measure lies in each group's state. */
    record Place(int word, int object) {}

    /** The input column that must be true for a row to count, or -1. */
    int filter();

    default int words() {
        return 0;
    }

    default int objects() {
        return 0;
    }

    /** Writes the code that adds one row. */
    void writeUpdate(StateWriter state, List<Column> row);

    /** Adds one group's state to another's. */
    void merge(Place place, GroupTable into, int intoGroup, GroupTable from, int fromGroup);
}
