package dev.tufa.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.math.Quantiles;
import dev.tufa.cli.TextTable;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.util.Collection;
import java.util.List;
import java.util.Locale;

/** Prints a suite's table and sums up its times. */
public final class Report {
    private Report() {}

    /** Prints to standard output, with the first column on the left and the others on the right. */
    public static void print(List<String> header, List<List<String>> rows) throws IOException {
        TextTable table = new TextTable(new OutputStreamWriter(System.out, UTF_8), header, column -> column > 0);
        for (List<String> row : rows) {
            table.add(row);
        }
        table.finish();
    }

    public static double median(Collection<Double> values) {
        return Quantiles.median().compute(values);
    }

    public static double geometricMean(Collection<Double> values) {
        return Math.exp(values.stream().mapToDouble(Math::log).average().orElse(Double.NaN));
    }

    public static String number(double value) {
        return String.format(Locale.ROOT, value < 10 ? "%.2f" : "%.1f", value);
    }
}
