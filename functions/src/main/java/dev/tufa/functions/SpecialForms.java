package dev.tufa.functions;

import dev.tufa.functions.text.LikePattern;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** The functions that are written as other expressions, or whose arguments no signature describes. */
final class SpecialForms {
    static final Set<String> NAMES = Set.of(
            "coalesce",
            "nullif",
            "greatest",
            "least",
            "array",
            "mod",
            "pg_typeof",
            "like_escape",
            "octet_length",
            "date",
            "text",
            "bool",
            "int2",
            "int4",
            "int8",
            "float4",
            "float8");

    /** NULLIF names its first argument twice when it becomes a CASE, so a larger one stays a call. */
    private static final int MAX_REPEATED_NODES = 16;

    private SpecialForms() {}

    /** The call, or null if the catalog is to resolve it as it stands. */
    static @Nullable RexNode call(String name, List<RexNode> arguments) {
        int count = arguments.size();
        return switch (name) {
            case "coalesce" -> count == 0 ? null : coalesce(Coercions.unify("COALESCE", arguments));
            case "nullif" -> count == 2 ? nullIf(arguments.get(0), arguments.get(1)) : null;
            case "array" -> array(arguments);
            case "greatest", "least" ->
                count == 0 ? null : Calls.fromCatalog(name, Coercions.unify(name.toUpperCase(Locale.ROOT), arguments));
            case "mod" -> count == 2 ? Arithmetic.binary("%", arguments.get(0), arguments.get(1)) : null;
            case "pg_typeof" ->
                count == 1 ? Constants.text(Types.baseName(arguments.get(0).getType())) : null;
            case "like_escape" -> count == 2 ? likeEscape(arguments.get(0), arguments.get(1)) : null;
            case "octet_length" ->
                count == 1 && BaseType.of(arguments.get(0).getType()) == BaseType.BPCHAR
                        ? Calls.fromCatalog(name, List.of(Overloads.printed(arguments.get(0))))
                        : null;
            default -> count == 1 ? Coercions.explicit(arguments.get(0), Types.named(name, List.of())) : null;
        };
    }

    private static RexNode coalesce(List<RexNode> branches) {
        if (branches.size() == 1) {
            return branches.get(0);
        }
        boolean nullable = branches.stream().allMatch(branch -> branch.getType().isNullable());
        RelDataType type = Types.withNullability(branches.get(0).getType(), nullable);
        return Types.REX.makeCall(type, SqlStdOperatorTable.COALESCE, branches);
    }

    private static RexNode nullIf(RexNode value, RexNode other) {
        List<RexNode> compared = Coercions.comparable(List.of(value, other));
        RexNode result =
                BaseType.of(value.getType()) == BaseType.of(compared.get(0).getType()) ? value : compared.get(0);
        if (result.nodeCount() > MAX_REPEATED_NODES || !RexUtil.isDeterministic(result)) {
            return Calls.fromCatalog("nullif", compared);
        }
        RelDataType type = Types.nullable(result.getType());
        RexNode equal = Calls.make(Types.BOOLEAN, SqlStdOperatorTable.EQUALS, compared.get(0), compared.get(1));
        return Types.REX.makeCall(type, SqlStdOperatorTable.CASE, List.of(equal, Constants.of(null, type), result));
    }

    private static RexNode array(List<RexNode> elements) {
        if (elements.isEmpty()) {
            throw new TufaException(SqlState.INDETERMINATE_DATATYPE, "cannot determine type of empty array");
        }
        return Calls.fromCatalog("array", Coercions.unify("ARRAY", elements));
    }

    /** A literal pattern stays a literal, which scans and estimates can read. */
    private static @Nullable RexNode likeEscape(RexNode pattern, RexNode escape) {
        return Constants.literalValue(pattern) instanceof String text
                        && Constants.literalValue(escape) instanceof String mark
                ? Constants.text(LikePattern.likeEscape(text, mark))
                : null;
    }
}
