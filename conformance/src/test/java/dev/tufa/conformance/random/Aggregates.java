package dev.tufa.conformance.random;

import static dev.tufa.conformance.random.Type.BOOL;
import static dev.tufa.conformance.random.Type.INT;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;

/** Random aggregate and window calls, each of whose results is the same for any order of its input. */
final class Aggregates {
    private final Dice dice;
    private final Expressions expressions;

    Aggregates(Dice dice, Expressions expressions) {
        this.dice = dice;
        this.expressions = expressions;
    }

    /** It reads only its own query's columns: an aggregate of outer columns alone would belong to the outer query. */
    Sql aggregate(Type type, Scope scope) {
        Scope local = new Scope(scope.local(), List.of());
        Sql call = call(type, local, dice.percent(20) ? "DISTINCT " : "", Sql.of(""));
        List<Sql> outer = Scope.ofType(scope.outer(), INT);
        List<Sql> own = Scope.ofType(scope.local(), INT);
        if (type == INT && !outer.isEmpty() && !own.isEmpty() && dice.percent(15)) {
            return Sql.value(INT, "max(" + dice.pick(own) + " + $)", dice.pick(outer));
        }
        if (type != BOOL && dice.percent(4)) {
            return Sql.value(
                    type,
                    dice.pick("percentile_disc(0.5)", "mode()") + " WITHIN GROUP (ORDER BY $)",
                    expressions.leaf(type, local));
        }
        return call;
    }

    private Sql call(Type type, Scope scope, String distinct, Sql over) {
        Sql filter = dice.percent(15) ? Sql.optional(" FILTER (WHERE $)", expressions.of(BOOL, scope, 0)) : Sql.of("");
        Sql tail = Sql.of("$$", filter, over);
        Sql argument = expressions.of(type, scope, dice.percent(25) ? 1 : 0);
        String extreme = dice.pick("min", "max") + "($)$";
        String ofEach = "(" + distinct + "$)$";
        return switch (type) {
            case INT ->
                switch (dice.below(4)) {
                    case 0 -> Sql.value(type, "count(*)$", tail);
                    case 1 ->
                        Sql.value(type, "count" + ofEach, expressions.leaf(expressions.typeIn(scope), scope), tail);
                    case 2 -> Sql.value(type, "(sum" + ofEach + ")::bigint", argument, tail);
                    default -> Sql.value(type, extreme, argument, tail);
                };
            case DECIMAL ->
                dice.percent(35)
                        ? Sql.value(
                                type,
                                "round(avg" + ofEach + ", 3)",
                                dice.percent(50) ? argument : expressions.leaf(INT, scope),
                                tail)
                        : Sql.value(type, dice.pick(extreme, "sum" + ofEach), argument, tail);
            case DOUBLE -> Sql.value(type, dice.pick(extreme, "sum" + ofEach), argument, tail);
            case TEXT -> {
                Sql text = expressions.leaf(type, scope);
                yield over.template().isEmpty() && dice.percent(35)
                        ? Sql.value(
                                type,
                                "string_agg(" + distinct + text + ", ',' ORDER BY " + text + direction() + ")$",
                                tail)
                        : Sql.value(type, extreme, argument, tail);
            }
            case DATE, TIMESTAMP -> Sql.value(type, extreme, argument, tail);
            case BOOL -> Sql.value(type, dice.pick("bool_and", "bool_or") + "($)$", argument, tail);
        };
    }

    /** A window call that treats rows tied in its order alike. */
    Sql window(Type type, Scope scope) {
        Sql partition = partition(scope);
        Sql key = dice.pick(scope.local());
        String order = "ORDER BY " + key + direction();
        if (type == INT && dice.percent(35)) {
            return Sql.value(type, dice.pick("rank", "dense_rank") + "() OVER ($" + order + ")", partition);
        }
        String ordering = switch (dice.below(4)) {
            case 0 -> "";
            case 1 -> order;
            default -> order + frame(key.kind() == INT && dice.percent(60) ? "RANGE" : "GROUPS");
        };
        return call(type, scope, "", Sql.of(" OVER ($" + ordering + ")", partition));
    }

    /**
     * A window call that counts rows. It orders by every column, so only equal rows tie; and a query may have just one,
     * since two could number equal rows differently.
     */
    Sql positionalWindow(Type type, Scope scope) {
        List<Sql> columns = new ArrayList<>(scope.local());
        Collections.rotate(columns, dice.below(columns.size()));
        String order =
                columns.stream().map(column -> column + direction()).collect(Collectors.joining(", ", "ORDER BY ", ""));
        Sql over = Sql.of(" OVER ($" + order + ")", partition(scope));
        Sql framed = Sql.of(" OVER ($" + order + frame("ROWS") + ")", partition(scope));
        Sql argument = expressions.leaf(type, scope);
        if (type == INT && dice.percent(40)) {
            return Sql.value(type, dice.pick("row_number()$", "row_number()$", "ntile(3)$"), over);
        }
        return switch (dice.below(3)) {
            case 0 -> Sql.value(type, dice.pick("lag($)$", "lead($)$", "lag($, 2)$"), argument, over);
            case 1 ->
                Sql.value(type, dice.pick("first_value($)$", "last_value($)$", "nth_value($, 2)$"), argument, framed);
            default -> call(type, scope, "", framed);
        };
    }

    private Sql partition(Scope scope) {
        return dice.percent(55) ? Sql.optional("PARTITION BY $ ", dice.pick(scope.local())) : Sql.of("");
    }

    private String frame(String unit) {
        List<String> bounds = List.of(
                "UNBOUNDED PRECEDING",
                "2 PRECEDING",
                "1 PRECEDING",
                "CURRENT ROW",
                "1 FOLLOWING",
                "2 FOLLOWING",
                "UNBOUNDED FOLLOWING");
        int start = dice.below(bounds.size() - 1);
        int end = Math.max(1, start + dice.below(bounds.size() - start));
        String exclusion = dice.percent(15) ? dice.pick(" EXCLUDE CURRENT ROW", " EXCLUDE GROUP", " EXCLUDE TIES") : "";
        return " " + unit + " BETWEEN " + bounds.get(start) + " AND " + bounds.get(end) + exclusion;
    }

    String direction() {
        return dice.pick("", "", "", " DESC", " DESC", " NULLS FIRST", " DESC NULLS LAST");
    }
}
