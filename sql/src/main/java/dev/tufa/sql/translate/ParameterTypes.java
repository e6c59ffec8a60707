package dev.tufa.sql.translate;

import dev.tufa.functions.Types;
import dev.tufa.spi.rel.CommonTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.jspecify.annotations.Nullable;

/**
 * Reads from a plan the types that their contexts gave to its parameters. Text gives way to any other type, as it is
 * also what a use with no wish of its own gets, such as {@code $1 IS NULL}.
 */
final class ParameterTypes extends RexShuttle {
    private final List<@Nullable RelDataType> found;
    private final Set<RelNode> visited = Collections.newSetFromMap(new IdentityHashMap<>());
    private boolean consistent = true;

    ParameterTypes(List<? extends @Nullable RelDataType> bound, int count, RelNode plan) {
        found = new ArrayList<>(bound.subList(0, Math.min(count, bound.size())));
        found.addAll(Collections.nCopies(count - found.size(), null));
        if (found.contains(null)) {
            visit(plan);
        }
    }

    /** A parameter that nothing gave a type is text. */
    List<RelDataType> types() {
        List<RelDataType> types = new ArrayList<>();
        found.forEach(type -> types.add(Types.nullable(type == null ? Types.TEXT : type)));
        return types;
    }

    /** Whether every use of a parameter has the same type. If not, the statement must be translated again. */
    boolean consistent() {
        return consistent;
    }

    private void visit(RelNode node) {
        if (visited.add(node)) {
            node.accept(this);
            (node instanceof CommonTable use ? List.of(use.definition().body()) : node.getInputs())
                    .forEach(this::visit);
        }
    }

    @Override
    public RexNode visitSubQuery(RexSubQuery subquery) {
        visit(subquery.rel);
        return super.visitSubQuery(subquery);
    }

    @Override
    public RexNode visitDynamicParam(RexDynamicParam parameter) {
        RelDataType known = found.get(parameter.getIndex());
        RelDataType type = parameter.getType();
        consistent &= !Types.isUnknown(type) && (known == null || Types.same(known, type));
        if (!Types.isUnknown(type) && (known == null || Types.same(known, Types.TEXT))) {
            found.set(parameter.getIndex(), type);
        }
        return parameter;
    }
}
