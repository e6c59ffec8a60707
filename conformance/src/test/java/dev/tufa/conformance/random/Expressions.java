package dev.tufa.conformance.random;

import static dev.tufa.conformance.random.Type.BOOL;
import static dev.tufa.conformance.random.Type.DATE;
import static dev.tufa.conformance.random.Type.DECIMAL;
import static dev.tufa.conformance.random.Type.DOUBLE;
import static dev.tufa.conformance.random.Type.INT;
import static dev.tufa.conformance.random.Type.TEXT;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Random scalar expressions. None can fail, as engines may differ on which rows they evaluate; a division is guarded,
 * and a quotient is rounded to digits that both engines keep.
 */
final class Expressions {
    /** An operator or function: SQL with a {@code $} for each operand. */
    private record Form(String template, List<Type> operands) {}

    private static final Map<Type, List<Form>> FORMS = Map.of(
            INT,
            List.of(
                    form("($ + $)", INT, INT),
                    form("($ - $)", INT, INT),
                    form("($ * $)", INT, INT),
                    form("(- $)", INT),
                    form("($ + 1)", INT),
                    form("($ / nullif($, 0))", INT, INT),
                    form("($ % 2)", INT),
                    form("abs($)", INT),
                    form("length($)", TEXT),
                    form("CAST($ AS integer)", DECIMAL),
                    form("CAST($ AS integer)", BOOL),
                    form("CAST($ AS bigint)", INT),
                    form("extract(month FROM $)::int", DATE),
                    form("(($ - $) % 7)", DATE, DATE),
                    form("position($ IN $)", TEXT, TEXT)),
            DECIMAL,
            List.of(
                    form("($ + $)", DECIMAL, DECIMAL),
                    form("($ - $)", DECIMAL, INT),
                    form("($ * $)", DECIMAL, DECIMAL),
                    form("($ * $)", INT, DECIMAL),
                    form("round($ / nullif($, 0), 3)", DECIMAL, DECIMAL),
                    form("round($, 1)", DECIMAL),
                    form("floor($)", DECIMAL),
                    form("abs($)", DECIMAL),
                    form("CAST($ AS decimal(30,1))", DECIMAL),
                    form("CAST($ AS decimal(14,2))", INT)),
            DOUBLE,
            List.of(
                    form("($ + $)", DOUBLE, DOUBLE),
                    form("($ * $)", DOUBLE, INT),
                    form("($ / 2)", DOUBLE),
                    form("CAST($ AS float8)", INT),
                    form("ceil($)", DOUBLE)),
            TEXT,
            List.of(
                    form("($ || $)", TEXT, TEXT),
                    form("upper($)", TEXT),
                    form("lower($)", TEXT),
                    form("trim($)", TEXT),
                    form("substring($ FROM ($)::int FOR 2)", TEXT, INT),
                    form("left($, ($)::int)", TEXT, INT),
                    form("CAST($ AS text)", INT),
                    form("CAST($ AS text)", DATE),
                    form("concat($, $)", TEXT, INT),
                    form("replace($, 'a', $)", TEXT, TEXT)),
            DATE,
            List.of(
                    form("($ + 1)", DATE),
                    form("CAST($ AS date)", Type.TIMESTAMP),
                    form("($ - ($ % 40)::int)", DATE, INT),
                    form("($ + INTERVAL '1 month')::date", DATE),
                    form("date_trunc('month', ($)::timestamp)::date", DATE)),
            Type.TIMESTAMP,
            List.of(
                    form("($ + INTERVAL '1 month 1 second')", Type.TIMESTAMP),
                    form("($ - ($ % 50) * INTERVAL '1 hour')", Type.TIMESTAMP, INT),
                    form("date_trunc('day', $)", Type.TIMESTAMP),
                    form("CAST($ AS timestamp)", DATE)),
            BOOL,
            List.of(
                    form("($ AND $)", BOOL, BOOL),
                    form("($ AND $)", BOOL, BOOL),
                    form("($ OR $)", BOOL, BOOL),
                    form("($ OR $)", BOOL, BOOL),
                    form("(NOT $)", BOOL),
                    form("($ IS TRUE)", BOOL),
                    form("($ IS NOT TRUE)", BOOL),
                    form("($ IS FALSE)", BOOL),
                    form("($ IS NOT FALSE)", BOOL),
                    form("($ LIKE 'a%')", TEXT),
                    form("($ NOT LIKE '%b_')", TEXT),
                    form("($ ILIKE '%B%')", TEXT),
                    form("($ LIKE $)", TEXT, TEXT),
                    form("($ ~ '^[ab]+')", TEXT)));

    private final Dice dice;
    private final Queries queries;

    Expressions(Dice dice, Queries queries) {
        this.dice = dice;
        this.queries = queries;
    }

    private static Form form(String template, Type... operands) {
        return new Form(template, List.of(operands));
    }

    Sql any(Type type, Scope scope) {
        return of(type, scope, type == BOOL ? 1 + dice.below(2) : dice.pick(List.of(0, 0, 0, 1, 1, 2)));
    }

    Sql of(Type type, Scope scope, int depth) {
        if (depth > 0 && dice.spend(type == BOOL ? 28 : 20)) {
            return type == BOOL && dice.percent(85)
                    ? subqueryTest(scope)
                    : Sql.value(type, "($)", queries.scalar(type, scope));
        } else if (type == BOOL && dice.percent(depth == 0 ? 85 : 50)) {
            return comparison(scope, Math.max(0, depth - 1));
        } else if (depth == 0) {
            return leaf(type, scope);
        } else if (dice.percent(type == BOOL ? 12 : 40)) {
            return conditional(type, scope, depth - 1);
        }
        Form form = dice.pick(FORMS.get(type));
        return Sql.value(
                type,
                form.template,
                form.operands.stream()
                        .map(operand -> of(operand, scope, depth - 1))
                        .toArray(Sql[]::new));
    }

    Sql leaf(Type type, Scope scope) {
        List<Sql> outer = Scope.ofType(scope.outer(), type);
        List<Sql> columns = !outer.isEmpty() && dice.percent(25) ? outer : Scope.ofType(scope.local(), type);
        return columns.isEmpty() || dice.percent(12) ? literal(type) : dice.pick(columns);
    }

    Sql literal(Type type) {
        return Sql.value(type, dice.percent(8) ? type.nullLiteral() : dice.pick(type.literals));
    }

    /** The type of some column in scope, so that most tests are of columns. */
    Type typeIn(Scope scope) {
        return scope.local().isEmpty()
                ? dice.pick(Type.WEIGHTED)
                : (Type) dice.pick(scope.local()).kind();
    }

    private Sql conditional(Type type, Scope scope, int depth) {
        Sql first = of(type, scope, depth);
        Sql second = of(type == DECIMAL && dice.percent(20) ? INT : type, scope, depth);
        if (type == INT && dice.percent(12)) {
            Sql divisor = leaf(INT, scope);
            return new Sql(type, "CASE WHEN " + divisor + " <> 0 THEN $ / " + divisor + " END", List.of(first), "1");
        }
        return switch (dice.below(8)) {
            case 0, 1 -> Sql.value(type, "CASE WHEN $ THEN $ ELSE $ END", of(BOOL, scope, depth), first, second);
            case 2 -> Sql.value(type, "CASE WHEN $ THEN $ END", of(BOOL, scope, depth), first);
            case 3 ->
                Sql.value(
                        type,
                        "CASE $ WHEN $ THEN $ WHEN 2 THEN $ END",
                        leaf(INT, scope),
                        leaf(INT, scope),
                        first,
                        second);
            case 4, 5 -> Sql.value(type, "coalesce($, $)", first, second);
            default -> Sql.value(type, dice.pick("nullif", "greatest", "least") + "($, $)", first, second);
        };
    }

    private Sql comparison(Scope scope, int depth) {
        Type type = typeIn(scope);
        Sql left = of(type, scope, type == BOOL ? 0 : depth);
        String not = dice.pick("", "NOT ");
        return switch (dice.below(14)) {
            case 0, 1 -> Sql.value(BOOL, "($ IS " + not + "NULL)", left);
            case 2 ->
                Sql.value(
                        BOOL,
                        "($ " + not + "IN ($, $, $))",
                        left,
                        literal(type),
                        literal(type),
                        dice.percent(70) ? literal(type) : leaf(type, scope));
            case 3 -> Sql.value(BOOL, "($ " + not + "BETWEEN $ AND $)", left, leaf(type, scope), literal(type));
            case 7 ->
                type == BOOL
                        ? left
                        : Sql.value(
                                BOOL,
                                "($ " + operator() + dice.pick(" ANY", " ALL") + " (ARRAY[$, $]))",
                                left,
                                literal(type),
                                leaf(type, scope));
            case 8 ->
                Sql.value(
                        BOOL,
                        "(($, $) " + operator() + " ($, $))",
                        left,
                        leaf(INT, scope),
                        leaf(type, scope),
                        leaf(INT, scope));
            case 4, 5, 6 -> compare(left, literal(comparableTo(type)));
            default -> {
                Sql right = type == BOOL ? leaf(BOOL, scope) : of(comparableTo(type), scope, depth);
                yield compare(left, right.equals(left) && dice.percent(85) ? literal(type) : right);
            }
        };
    }

    Sql compare(Sql left, Sql right) {
        String operator = dice.percent(12) ? dice.pick("IS DISTINCT FROM", "IS NOT DISTINCT FROM") : operator();
        return Sql.value(BOOL, "($ " + operator + " $)", left, right);
    }

    private String operator() {
        return dice.pick("=", "=", "<>", "<>", "<", "<=", "<=", ">", ">=", ">=");
    }

    private Type comparableTo(Type type) {
        return Stream.of(List.of(INT, DECIMAL, DOUBLE), List.of(DATE, Type.TIMESTAMP))
                .filter(family -> family.contains(type) && dice.percent(18))
                .map(dice::pick)
                .findAny()
                .orElse(type);
    }

    private Sql subqueryTest(Scope scope) {
        Type type = typeIn(scope);
        String not = dice.pick("", "NOT ");
        Scope inner = scope.enter();
        return switch (dice.below(10)) {
            case 0, 1, 2, 3 -> Sql.value(BOOL, "(" + not + "EXISTS ($))", queries.query(List.of(type), inner));
            case 4, 5, 6 ->
                Sql.value(
                        BOOL,
                        "($ " + not + "IN ($))",
                        of(type, scope, dice.below(2)),
                        queries.query(List.of(comparableTo(type)), inner));
            case 7 ->
                Sql.value(
                        BOOL,
                        "(($, $) " + not + "IN ($))",
                        leaf(type, scope),
                        leaf(INT, scope),
                        queries.query(List.of(type, INT), inner));
            default ->
                Sql.value(
                        BOOL,
                        "($ " + operator() + dice.pick(" ANY", " ALL") + " ($))",
                        leaf(type, scope),
                        queries.query(List.of(type), inner));
        };
    }
}
