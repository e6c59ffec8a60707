package dev.tufa.conformance.random;

import static dev.tufa.conformance.random.Type.BOOL;
import static dev.tufa.conformance.random.Type.INT;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Random queries, each with exactly one right answer as a bag of rows. Their columns are named c1, c2 and so on. */
final class Queries {
    /** Ends a query whose rows must also come in the right order. */
    static final String ORDERED = " -- ordered";

    private final Dice dice;
    private final Expressions expressions;
    private final Aggregates aggregates;
    private final Joins joins;
    private final Deque<Relation> commonTables = new ArrayDeque<>();

    private boolean mayReadLarge;

    private Queries(Dice dice) {
        this.dice = dice;
        mayReadLarge = dice.percent(15);
        expressions = new Expressions(dice, this);
        aggregates = new Aggregates(dice, expressions);
        joins = new Joins(dice, this, expressions);
    }

    static Sql random(long seed) {
        Queries queries = new Queries(new Dice(seed));
        List<Type> types = queries.types();
        Sql query = queries.query(types, Scope.EMPTY);
        Sql top = queries.dice.percent(20)
                ? Sql.of("SELECT * FROM ($) x$", query, Sql.optional(queries.totalOrder(types) + ORDERED))
                : Sql.of("$", query);
        return top.ofKind(types);
    }

    List<Type> types() {
        return Stream.concat(
                        Stream.of(INT),
                        Stream.generate(() -> dice.pick(Type.WEIGHTED)).limit(dice.below(3)))
                .toList();
    }

    Relation relation() {
        if (mayReadLarge && dice.percent(50)) {
            mayReadLarge = false;
            return Tables.LARGE;
        }
        return dice.pick(!commonTables.isEmpty() && dice.percent(65) ? List.copyOf(commonTables) : Tables.RELATIONS);
    }

    Sql query(List<Type> types, Scope scope) {
        Sql query;
        if (dice.spend(9)) {
            query = with(types, scope);
        } else if (dice.spend(11)) {
            String operator = dice.pick("UNION", "UNION", "INTERSECT", "EXCEPT") + dice.pick("", " ALL");
            query = Sql.of("($) " + operator + " ($)$", query(types, scope), query(types, scope), limit(types));
        } else if (dice.percent(3)) {
            query = Sql.of("$" + totalOrder(types), select("DISTINCT ON (1) ", types, scope));
        } else {
            query = Sql.of("$$", select(dice.percent(12) ? "DISTINCT " : "", types, scope), limit(types));
        }
        return query.ofKind(types);
    }

    /** A query of at most one row. */
    Sql scalar(Type type, Scope outer) {
        Scope scope = outer.enter();
        if (dice.percent(12)) {
            String alias = dice.name("x");
            Sql key = expressions.leaf(INT, new Scope(scope.outer(), List.of()));
            Scope inner = scope.with(Tables.RELATIONS.get(0).columnsAs(alias));
            return Sql.of(
                    "SELECT $ FROM p " + alias + " WHERE " + alias + ".id = " + key, expressions.any(type, inner));
        } else if (dice.percent(35)) {
            return Sql.of(
                    "$" + totalOrder(List.of(type)) + " LIMIT 1" + dice.pick("", "", " OFFSET 1"),
                    select("", List.of(type), scope));
        }
        Joins.From from = joins.from(scope);
        Scope rows = scope.with(from.columns());
        Scope totals = scope.with(List.of(aggregates.aggregate(type, rows), aggregates.aggregate(INT, rows)));
        // Kept as text: shrinking the aggregate away would give more than one row.
        Sql total = totals.local().get(0);
        Sql fixed = new Sql(null, total.template(), total.children(), null);
        Sql result = dice.percent(25) ? Sql.of("coalesce($, $)", fixed, expressions.leaf(type, scope)) : fixed;
        return Sql.of("SELECT $ FROM $$$", result, from.sql(), where(rows), having(totals, 12));
    }

    private Sql with(List<Type> types, Scope scope) {
        Relation table = Relation.derived(dice.name("w"), types());
        Sql definition = query(table.types(), scope);
        String recursive = "";
        if (dice.percent(15)) {
            table = Relation.derived(table.name(), List.of(INT));
            recursive = "RECURSIVE ";
            definition = Sql.of("SELECT a AS c1 FROM %s UNION%s SELECT c1 + 2 FROM %s WHERE c1 < 4"
                    .formatted(dice.pick(Tables.RELATIONS).name(), dice.pick("", " ALL"), table.name()));
        }
        String hint = dice.pick("", "", "", "MATERIALIZED ", "NOT MATERIALIZED ");
        commonTables.push(table);
        Sql body = query(types, scope);
        commonTables.pop();
        String format = body.toString().startsWith("WITH") ? "SELECT * FROM ($) " + dice.name("x") : "$";
        return Sql.of("WITH " + recursive + table.name() + " AS " + hint + "($) " + format, definition, body);
    }

    private Sql select(String distinct, List<Type> types, Scope outer) {
        Joins.From from = joins.from(outer);
        Scope scope = outer.with(from.columns());
        Sql where = where(scope);
        Sql grouping = Sql.of("");
        boolean grouped = dice.percent(30);
        if (grouped) {
            List<Sql> keys = Stream.generate(() -> groupKey(from.columns()))
                    .limit(dice.below(4))
                    .distinct()
                    .toList();
            List<Sql> visible = new ArrayList<>(keys);
            for (Type type : Scope.concat(types, List.of(INT))) {
                visible.add(aggregates.aggregate(type, scope));
            }
            String groupBy = groupBy(keys);
            if (groupBy.contains("(") && !keys.isEmpty()) {
                visible.add(Sql.value(INT, "grouping(" + Sql.join(", ", keys) + ")"));
            }
            scope = outer.with(visible);
            grouping = Sql.of(groupBy + "$", having(scope, 25));
        }
        List<Sql> items = new ArrayList<>();
        boolean windows = dice.percent(14);
        int positional = windows && !grouped && dice.percent(50) ? dice.below(types.size()) : -1;
        for (Type type : types) {
            Sql item = items.size() == positional
                    ? aggregates.positionalWindow(type, scope)
                    : windows && dice.percent(60) ? aggregates.window(type, scope) : expressions.any(type, scope);
            items.add(Sql.of("$ AS c" + (items.size() + 1), item));
        }
        Sql select = Sql.of("SELECT " + distinct + "$ FROM $$$", Sql.join(", ", items), from.sql(), where, grouping);
        if (distinct.isEmpty() && dice.percent(5)) {
            // A sort key that is not among the columns.
            String order =
                    totalOrder(types).replace("BY ", "BY " + dice.pick(scope.local()) + aggregates.direction() + ", ");
            return Sql.of("SELECT * FROM ($" + order + " LIMIT 3) " + dice.name("x"), select);
        }
        return select;
    }

    private Sql groupKey(List<Sql> columns) {
        Sql column = dice.pick(columns);
        return column.kind() == INT && dice.percent(15)
                ? Sql.value(INT, dice.pick("(%s %% 2)", "coalesce(%s, 0)").formatted(column))
                : column;
    }

    private String groupBy(List<Sql> keys) {
        if (keys.isEmpty()) {
            return dice.percent(70) ? "" : " GROUP BY ()";
        }
        String all = Sql.join(", ", keys).toString();
        return " GROUP BY "
                + switch (dice.below(12)) {
                    case 0 -> "ROLLUP (" + all + ")";
                    case 1 -> "CUBE (" + all + ")";
                    case 2 -> "GROUPING SETS ((" + all + "), (" + dice.pick(keys) + ")" + dice.pick("", ", ()") + ")";
                    default -> all;
                };
    }

    private Sql where(Scope scope) {
        if (!scope.outer().isEmpty() && dice.percent(65)) {
            Sql link = joins.link(scope.local(), scope.outer(), dice.percent(60));
            return Sql.optional(
                    " WHERE $",
                    dice.percent(65)
                            ? link
                            : Sql.value(
                                    BOOL,
                                    dice.pick("$ AND $", "$ AND $", "$ OR $"),
                                    link,
                                    expressions.any(BOOL, scope)));
        }
        return dice.percent(42) ? Sql.optional(" WHERE $", expressions.any(BOOL, scope)) : Sql.of("");
    }

    private Sql having(Scope scope, int chance) {
        return dice.percent(chance) ? Sql.optional(" HAVING $", expressions.any(BOOL, scope)) : Sql.of("");
    }

    private Sql limit(List<Type> types) {
        return dice.percent(14)
                ? Sql.optional(totalOrder(types)
                        + dice.pick(
                                "",
                                " LIMIT 0",
                                " LIMIT 1",
                                " LIMIT 2",
                                " LIMIT 3",
                                " LIMIT 5",
                                " LIMIT 2 OFFSET 1",
                                " OFFSET 2"))
                : Sql.of("");
    }

    private String totalOrder(List<Type> types) {
        return IntStream.rangeClosed(1, types.size())
                .mapToObj(position -> position + aggregates.direction())
                .collect(Collectors.joining(", ", " ORDER BY ", ""));
    }
}
