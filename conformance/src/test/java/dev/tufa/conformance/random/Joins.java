package dev.tufa.conformance.random;

import static dev.tufa.conformance.random.Type.BOOL;
import static dev.tufa.conformance.random.Type.INT;

import java.util.Collections;
import java.util.List;

/** Random FROM clauses. */
final class Joins {
    /** Part of a FROM clause, and the columns that it brings into scope. */
    record From(Sql sql, List<Sql> columns) {}

    private static final String KIND = "from";

    /** These never divide by zero as written, but do if a rewrite moves the division ahead of its guard. */
    private static final List<String> GUARDED_DIVISIONS = List.of(
            "SELECT 6 / y.c1 AS c1 FROM ($) y WHERE y.c1 <> 0",
            "SELECT 6 / y.c1 AS c1 FROM ($) y JOIN p ON y.c1 = p.n + 2",
            "SELECT 6 / y.c1 AS c1 FROM ($) y GROUP BY y.c1 HAVING min(y.c1) > 0");

    private final Dice dice;
    private final Queries queries;
    private final Expressions expressions;

    Joins(Dice dice, Queries queries, Expressions expressions) {
        this.dice = dice;
        this.queries = queries;
        this.expressions = expressions;
    }

    From from(Scope scope) {
        From from = item(scope);
        int chance = dice.percent(12) ? 85 : 42;
        while (dice.spend(chance)) {
            from = join(from, scope);
        }
        if (dice.spend(12)) {
            From other = item(scope);
            return new From(
                    Sql.of("$, $", from.sql, other.sql).ofKind(KIND), Scope.concat(from.columns, other.columns));
        }
        return from;
    }

    private From join(From left, Scope scope) {
        String type = dice.pick(
                "JOIN", "JOIN", "LEFT JOIN", "LEFT JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN", "CROSS JOIN");
        boolean lateral = !type.startsWith("RIGHT") && !type.startsWith("FULL") && dice.percent(18);
        From right;
        if (lateral) {
            right = derived(scope.with(left.columns).enter(), "LATERAL ");
        } else if (dice.spend(15)) {
            From nested = join(item(scope), scope);
            right = new From(Sql.of("($)", nested.sql).ofKind(KIND), nested.columns);
        } else {
            right = item(scope);
        }
        List<Sql> columns = Scope.concat(left.columns, right.columns);
        if (type.startsWith("CROSS")) {
            return new From(Sql.of("$ CROSS JOIN $", left.sql, right.sql).ofKind(KIND), columns);
        }
        // PostgreSQL runs a full join only on an equality.
        Sql condition = type.startsWith("FULL") || dice.percent(70)
                ? link(left.columns, right.columns, type.startsWith("FULL") || dice.percent(75))
                : expressions.any(BOOL, scope.with(columns));
        if (dice.percent(35)) {
            condition = Sql.value(BOOL, "$ AND $", condition, expressions.any(BOOL, scope.with(columns)));
        }
        return new From(
                Sql.of("$ " + type + " $ ON $", left.sql, right.sql, condition).ofKind(KIND), columns);
    }

    /** A comparison of a column from each list. */
    Sql link(List<Sql> left, List<Sql> right, boolean equality) {
        List<Sql> linkable = left.stream()
                .filter(column -> !Scope.ofType(right, (Type) column.kind()).isEmpty())
                .toList();
        if (linkable.isEmpty()) {
            return Sql.value(BOOL, "true");
        }
        List<Sql> integers = Scope.ofType(linkable, INT);
        Sql first = dice.pick(!integers.isEmpty() && dice.percent(50) ? integers : linkable);
        Sql second = dice.pick(Scope.ofType(right, (Type) first.kind()));
        return equality ? Sql.value(BOOL, "($ = $)", first, second) : expressions.compare(first, second);
    }

    private From item(Scope scope) {
        if (dice.spend(22)) {
            return derived(scope, "");
        }
        String alias = dice.name("x");
        List<Sql> integer = Relation.derived(alias, List.of(INT)).columnsAs(alias);
        return switch (dice.below(40)) {
            case 0 ->
                leaf(
                        integer,
                        "(VALUES ($), ($), ($)) " + alias + "(c1)",
                        expressions.literal(INT),
                        expressions.leaf(INT, scope),
                        expressions.literal(INT));
            case 1 ->
                leaf(
                        integer,
                        "unnest(ARRAY[$, $]) " + alias + "(c1)",
                        expressions.leaf(INT, scope),
                        expressions.literal(INT));
            case 2 -> leaf(integer, "generate_series(0, $ % 4) " + alias + "(c1)", expressions.leaf(INT, scope));
            case 3, 4 -> using(alias);
            case 5 ->
                leaf(
                        integer,
                        "(" + dice.pick(GUARDED_DIVISIONS) + ") " + alias,
                        queries.query(List.of(INT), Scope.EMPTY));
            default -> {
                Relation relation = queries.relation();
                yield leaf(relation.columnsAs(alias), relation.name() + " " + alias);
            }
        };
    }

    /** Every table has a column {@code a}. */
    private From using(String alias) {
        Relation left = dice.pick(Tables.RELATIONS);
        Relation right = dice.pick(Tables.RELATIONS);
        List<Sql> columns = Scope.concat(left.columnsAs(alias + "l"), right.columnsAs(alias + "r"));
        return leaf(
                Scope.concat(columns, Collections.nCopies(3, Sql.value(INT, alias + ".a"))),
                "(%s %sl %s JOIN %s %sr USING (a) AS %s)"
                        .formatted(
                                left.name(),
                                alias,
                                dice.pick("INNER", "LEFT", "RIGHT", "FULL"),
                                right.name(),
                                alias,
                                alias));
    }

    private From derived(Scope scope, String prefix) {
        String alias = dice.name("x");
        List<Type> types = queries.types();
        return leaf(
                Relation.derived(alias, types).columnsAs(alias), prefix + "($) " + alias, queries.query(types, scope));
    }

    private static From leaf(List<Sql> columns, String template, Sql... children) {
        return new From(Sql.of(template, children).ofKind(KIND), columns);
    }
}
