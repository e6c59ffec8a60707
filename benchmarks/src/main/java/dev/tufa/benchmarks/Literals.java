package dev.tufa.benchmarks;

import java.time.LocalDate;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Changes the literals in a query's text, so that no engine can answer a repetition from a cache. */
final class Literals {
    private static final Pattern DATE = Pattern.compile("(?<=')\\d{4}-\\d\\d-\\d\\d(?=')");

    private Literals() {}

    static String shiftDates(String sql, int days) {
        return DATE.matcher(sql)
                .replaceAll(date -> LocalDate.parse(date.group()).plusDays(days).toString());
    }

    /** Replaces each value of the domain with the one {@code steps} further on. */
    static String rotate(String sql, List<String> domain, int steps) {
        return Pattern.compile(domain.stream().map(Pattern::quote).collect(Collectors.joining("|")))
                .matcher(sql)
                .replaceAll(value -> domain.get((domain.indexOf(value.group()) + steps) % domain.size()));
    }

    static String mapNumbers(String sql, Pattern numbers, IntUnaryOperator change) {
        return numbers.matcher(sql)
                .replaceAll(number -> String.valueOf(change.applyAsInt(Integer.parseInt(number.group()))));
    }
}
