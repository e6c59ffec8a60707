package dev.tufa.execution.scan;

import java.util.function.Function;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** The boxed values, in one run, of the expressions that are the same for every row. */
@FunctionalInterface
interface RunConstants {
    @Nullable
    Object valueOf(RexNode constant);

    /** Something that a plan can make only once a run gives its constants their values. */
    @FunctionalInterface
    interface Late<T> extends Function<RunConstants, T> {}
}
