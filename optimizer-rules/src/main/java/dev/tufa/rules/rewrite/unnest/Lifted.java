package dev.tufa.rules.rewrite.unnest;

import dev.tufa.rules.rewrite.plan.Extend;
import dev.tufa.rules.rewrite.plan.Plan;
import dev.tufa.rules.rewrite.plan.Select;
import dev.tufa.rules.rewrite.scalar.Column;
import dev.tufa.rules.rewrite.scalar.Columns;
import dev.tufa.rules.rewrite.scalar.Expressions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** A plan split into a core, the conjuncts that filter it, and then columns computed from what is left. */
record Lifted(Plan core, List<RexNode> conjuncts, Map<Column, RexNode> definitions) {
    /** Stops definitions that each use the last one twice from growing exponentially. */
    private static final int MOST_NODES = 1000;

    static Lifted none(Plan plan) {
        return new Lifted(plan, List.of(), Map.of());
    }

    /** Lifts all the filters and computed columns at the top of a plan. */
    static Lifted peel(Plan plan) {
        if (plan instanceof Select select) {
            Lifted below = peel(select.input());
            return below.filter(below.core, below.inline(select.conjuncts));
        }
        if (plan instanceof Extend extend) {
            Lifted lifted = peel(extend.input()).define(extend.definitions);
            return lifted == null ? none(plan) : lifted;
        }
        return none(plan);
    }

    RexNode inline(RexNode expression) {
        return Columns.replace(expression, definitions);
    }

    List<RexNode> inline(List<RexNode> expressions) {
        return Columns.replace(expressions, definitions);
    }

    Lifted over(Plan newCore) {
        return new Lifted(newCore, conjuncts, definitions);
    }

    Lifted filter(Plan newCore, List<RexNode> more) {
        return new Lifted(newCore, Expressions.concat(conjuncts, more), definitions);
    }

    /** Returns null if a definition grows too large. */
    @Nullable
    Lifted define(Map<Column, RexNode> more) {
        Map<Column, RexNode> all = new LinkedHashMap<>(definitions);
        for (Map.Entry<Column, RexNode> definition : more.entrySet()) {
            RexNode inlined = inline(definition.getValue());
            if (inlined != definition.getValue() && inlined.nodeCount() > MOST_NODES) {
                return null;
            }
            all.put(definition.getKey(), inlined);
        }
        return new Lifted(core, conjuncts, all);
    }
}
