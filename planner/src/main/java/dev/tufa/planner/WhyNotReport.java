package dev.tufa.planner;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.tufa.cost.Cost;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleFunction;
import java.util.function.ToDoubleFunction;

/** Writes a {@link WhyNot} as text or as JSON. */
final class WhyNotReport {
    private record Part(String name, String unit, ToDoubleFunction<Cost> value, DoubleFunction<String> format) {}

    private static final List<Part> PARTS = List.of(
            new Part("cpu", "ms", Cost::cpu, Explain::millis),
            new Part("io", "bytes", Cost::io, Explain::count),
            new Part("rows", "rows", Cost::rows, Explain::count),
            new Part("memory", "bytes", Cost::memory, Explain::count),
            new Part("network", "bytes", Cost::network, Explain::count),
            new Part("total", "ms", Cost::total, Explain::millis));

    private static final String ROW = "%-8s %-6s %18s %18s %18s\n";

    private WhyNotReport() {}

    static String text(WhyNot answer) {
        StringBuilder out = new StringBuilder("Why not " + answer.hints().strip() + "? ")
                .append(Character.toUpperCase(answer.reason().charAt(0)))
                .append(answer.reason().substring(1))
                .append(".\n\nChosen:\n")
                .append(Explain.of(answer.chosen()).costs().indent(2));
        Plan alternative = answer.alternative();
        if (alternative == null) {
            return out.toString().stripTrailing();
        }
        out.append("\nAlternative:\n").append(Explain.of(alternative).costs().indent(2));
        out.append('\n').append(ROW.formatted("Cost", "Unit", "Chosen", "Alternative", "Difference"));
        for (Part part : PARTS) {
            double own = part.value.applyAsDouble(answer.chosen().cost());
            double other = part.value.applyAsDouble(alternative.cost());
            String difference = (other < own ? "-" : "+") + part.format.apply(Math.abs(other - own));
            out.append(
                    ROW.formatted(part.name, part.unit, part.format.apply(own), part.format.apply(other), difference));
        }
        Flip flip = answer.flip();
        if (flip == null) {
            return out + "\nNo single estimate was found that would change the choice.";
        }
        return out
                + String.format(
                        Locale.ROOT,
                        "\nDeciding estimate: %s, rows=%s [%s]\nThe choice flips at %,d rows, %s times %s: /*+ %s */",
                        flip.tables(),
                        Explain.count(flip.estimate()),
                        flip.source(),
                        flip.flipsAt(),
                        String.format(Locale.ROOT, flip.factor() < 1.1 ? "%.3f" : "%.1f", flip.factor()),
                        flip.flipsAt() < flip.estimate() ? "fewer" : "more",
                        flip.hint());
    }

    static String json(WhyNot answer) {
        ObjectNode json = JsonNodeFactory.instance
                .objectNode()
                .put("why_not", answer.hints())
                .put("verdict", NodeText.lower(answer.verdict()))
                .put("reason", answer.reason())
                .putRawValue("chosen", new RawValue(Explain.of(answer.chosen()).json()));
        Plan alternative = answer.alternative();
        if (alternative != null) {
            json.putRawValue("alternative", new RawValue(Explain.of(alternative).json()));
            Cost difference = alternative.cost().minus(answer.chosen().cost());
            ObjectNode parts = json.putObject("difference");
            PARTS.forEach(part -> parts.put(part.name, part.value.applyAsDouble(difference)));
        }
        Flip flip = answer.flip();
        if (flip != null) {
            json.putObject("flip")
                    .put("tables", flip.tables())
                    .put("rows", flip.estimate())
                    .put("rows_from", flip.source().toString())
                    .put("flips_at", flip.flipsAt())
                    .put("hint", flip.hint());
        }
        return json.toString();
    }
}
