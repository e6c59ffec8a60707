package dev.tufa.benchmarks;

import dev.tufa.adapters.tpc.TpcdsWorkload;
import dev.tufa.adapters.tpc.Workload;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;

/** TPC-DS beside DuckDB. */
@Command(name = "tpcds", description = "Run TPC-DS in Tufa and DuckDB, and compare times and answers.")
final class TpcdsSuite extends TpcSuite {
    private static final Pattern MONTH_NUMBER = Pattern.compile("(?<![\\w.'-])1(1[7-9]|2[0-2])\\d(?![\\w.'-])");
    private static final Pattern YEAR = Pattern.compile("(?<![\\w.'-])(1999|200[0-2])(?![\\w.'-])");
    private static final Pattern LIMIT = Pattern.compile("(?i)(?<=limit )\\d+");

    @Override
    Workload workload(double scale) {
        return new TpcdsWorkload(scale);
    }

    /** Sales span 1998 to 2002, so a year can only go back by one. */
    @Override
    String vary(String sql, int repetition) {
        String varied = Literals.shiftDates(sql, repetition);
        varied = Literals.mapNumbers(varied, MONTH_NUMBER, month -> month + repetition % 12);
        if (!sql.contains("1998") && varied.equals(sql)) {
            varied = Literals.mapNumbers(varied, YEAR, year -> year - repetition % 2);
        }
        return Literals.mapNumbers(varied, LIMIT, limit -> limit + repetition);
    }
}
