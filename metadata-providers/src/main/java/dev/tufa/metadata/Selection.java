package dev.tufa.metadata;

import java.util.ArrayList;
import java.util.List;

/** The rows of a table that pass some filters. */
record Selection(BaseTable table, List<Test> tests) {
    /** A condition on columns that all come from the table. */
    record Test(Condition condition, Columns columns) {}

    Selection and(Condition condition, Columns columns) {
        List<Test> more = new ArrayList<>(tests);
        more.add(new Test(condition, columns));
        return new Selection(table, more);
    }
}
