package dev.tufa.benchmarks;

import dev.tufa.adapters.tpc.TpchWorkload;
import dev.tufa.adapters.tpc.Workload;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

/** TPC-H beside DuckDB. */
@Command(name = "tpch", description = "Run TPC-H in Tufa and DuckDB, and compare times and answers.")
final class TpchSuite extends TpcSuite {
    private static final Pattern COUNTRY_CODE = Pattern.compile("(?<=')[123]\\d(?=')");
    private static final Pattern ORDER_SIZE = Pattern.compile("(?<=> )3\\d\\d\\b");

    /** The values that the specification substitutes for each other. Each list is a cycle. */
    private static final List<List<String>> DOMAINS = List.of(
            List.of("'AFRICA'", "'AMERICA'", "'ASIA'", "'EUROPE'", "'MIDDLE EAST'"),
            // Five apart are in one region, and neighbours in neighbouring regions, so a nation stays in its region.
            Stream.of(
                            "ALGERIA",
                            "ARGENTINA",
                            "INDIA",
                            "FRANCE",
                            "EGYPT",
                            "ETHIOPIA",
                            "BRAZIL",
                            "INDONESIA",
                            "GERMANY",
                            "IRAN",
                            "KENYA",
                            "CANADA",
                            "JAPAN",
                            "ROMANIA",
                            "IRAQ",
                            "MOROCCO",
                            "PERU",
                            "CHINA",
                            "RUSSIA",
                            "JORDAN",
                            "MOZAMBIQUE",
                            "UNITED STATES",
                            "VIETNAM",
                            "UNITED KINGDOM",
                            "SAUDI ARABIA")
                    .map(nation -> "'" + nation + "'")
                    .toList(),
            List.of("'AUTOMOBILE'", "'BUILDING'", "'FURNITURE'", "'HOUSEHOLD'", "'MACHINERY'"),
            IntStream.range(0, 25)
                    .mapToObj(i -> "Brand#" + (i / 5 + 1) + (i % 5 + 1))
                    .toList(),
            List.of("%BRASS'", "%COPPER'", "%NICKEL'", "%STEEL'", "%TIN'"),
            List.of(
                    "green", "almond", "azure", "coral", "forest", "ivory", "khaki", "lemon", "maroon", "navy", "olive",
                    "peach", "salmon"),
            List.of("%special%", "%pending%", "%unusual%", "%express%"),
            List.of("%requests%", "%packages%", "%accounts%", "%deposits%"));

    @Override
    Workload workload(double scale) {
        return new TpchWorkload(scale);
    }

    @Override
    String vary(String sql, int repetition) {
        String varied = Literals.shiftDates(sql, -repetition);
        for (List<String> domain : DOMAINS) {
            varied = Literals.rotate(varied, domain, repetition);
        }
        varied = Literals.mapNumbers(varied, COUNTRY_CODE, code -> 10 + (code - 10 + repetition) % 25);
        return Literals.mapNumbers(varied, ORDER_SIZE, size -> size + repetition % 16);
    }
}
