package dev.tufa.rules.rewrite.plan;

import dev.tufa.spi.rel.CommonTable;
import org.apache.calcite.util.ImmutableBitSet;

/** A plan that {@link SharedScan}s read. Passes replace its body in place, so that all its readers see the change. */
public final class SharedPlan {
    public final int id;
    public final String name;
    public final CommonTable.Materialization materialization;

    /** Whether evaluating the body twice is sure to give the same rows. */
    public final boolean repeatable;

    private Plan body;
    private ImmutableBitSet output;

    SharedPlan(int id, String name, Plan body, CommonTable.Materialization materialization) {
        this.id = id;
        this.name = name;
        this.body = body;
        this.output = body.columns();
        this.materialization = materialization;
        this.repeatable = Repeatability.isRepeatable(body);
    }

    /** A shared plan is evaluated once, so it can read neither an enclosing row nor a work table. */
    public static boolean canHold(Plan plan) {
        return plan.free().isEmpty() && !plan.contains(WorkScan.class::isInstance);
    }

    public Plan body() {
        return body;
    }

    /** The ids of the body's columns that readers may read. */
    public ImmutableBitSet output() {
        return output;
    }

    public void narrowOutput(ImmutableBitSet read) {
        output = read;
    }

    public void replaceBody(Plan newBody) {
        body = newBody;
    }
}
