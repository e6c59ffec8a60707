package dev.tufa.benchmarks.planning;

import dev.tufa.adapters.tpc.TpcdsWorkload;
import dev.tufa.adapters.tpc.TpchWorkload;
import dev.tufa.adapters.tpc.Workload;
import dev.tufa.benchmarks.OutsideData;
import dev.tufa.benchmarks.Report;
import dev.tufa.benchmarks.peer.TpcData;
import dev.tufa.engine.Connection;
import dev.tufa.engine.Relation;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.apache.calcite.schema.Table;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * Times planning from SQL text to a physical plan, in Tufa and in stock Calcite. The two take turns of equal length.
 * A query's time is its median over the later half of the turns, and only queries that both can plan are compared.
 */
@Command(name = "planning", description = "Time planning of TPC-H, TPC-DS and JOB, beside stock Calcite.")
public final class PlanningSuite implements Callable<Integer> {
    private static final int TURNS = 4;

    enum Name {
        tpch,
        tpcds,
        job
    }

    @Option(names = "--workloads", split = ",", description = "Any of ${COMPLETION-CANDIDATES}. Default: all.")
    List<Name> workloads = List.of(Name.values());

    @Option(names = "--seconds", description = "For each planner on each workload. Default: 20.")
    int seconds = 20;

    @Option(names = "--scale", description = "Of the TPC data that statistics are gathered from. Default: 1.")
    double scale = 1;

    @Option(names = "--data", description = "Where generated data is kept. Default: target/data.")
    Path cache = Path.of("target", "data");

    @Option(names = "--no-peer", description = "Leave out Calcite.")
    boolean noPeer;

    private final List<List<String>> rows = new ArrayList<>();

    @Override
    public Integer call() throws IOException, SQLException {
        for (Name name : workloads) {
            if (name != Name.job) {
                Workload workload = name == Name.tpch ? new TpchWorkload(scale) : new TpcdsWorkload(scale);
                try (java.sql.Connection tufa =
                        new TpcData(workload, cache, Runtime.getRuntime().availableProcessors()).tufa()) {
                    compare(name, tables(tufa), workload.queries());
                }
                continue;
            }
            Optional<Path> folder = OutsideData.workload("job");
            if (folder.isPresent()) {
                compare(
                        name,
                        JobTable.readAll(folder.get()),
                        TpcData.queriesIn(folder.get().resolve("queries")));
            }
        }
        Report.print(List.of("workload", "planner", "queries", "passes", "median ms", "slowest ms"), rows);
        return 0;
    }

    private static Map<String, Table> tables(java.sql.Connection tufa) throws SQLException {
        Map<String, Table> tables = new HashMap<>();
        for (Relation relation : tufa.unwrap(Connection.class).catalog().relations()) {
            tables.put(relation.name(), ((Relation.Table) relation).data());
        }
        return tables;
    }

    private void compare(Name name, Map<String, ? extends Table> tables, Map<String, String> all) {
        Map<String, Consumer<String>> planners = new LinkedHashMap<>();
        TufaPlanner tufa = new TufaPlanner(tables);
        planners.put("Tufa", tufa::plan);
        all.values().forEach(tufa::plan);
        List<String> queries = new ArrayList<>(all.values());
        if (!noPeer) {
            StockCalcite calcite = new StockCalcite(tables);
            planners.put("Calcite", calcite::plan);
            queries.removeIf(sql -> !canPlan(calcite, sql));
        }
        Map<String, List<double[]>> passes = new HashMap<>();
        for (int turn = 0; turn < TURNS; turn++) {
            for (Map.Entry<String, Consumer<String>> planner : planners.entrySet()) {
                List<double[]> times = takeTurn(planner.getValue(), queries);
                if (turn >= TURNS / 2) {
                    passes.computeIfAbsent(planner.getKey(), first -> new ArrayList<>())
                            .addAll(times);
                }
            }
        }
        for (String planner : planners.keySet()) {
            report(name, planner, queries.size() + " of " + all.size(), passes.getOrDefault(planner, List.of()));
        }
    }

    private static boolean canPlan(StockCalcite calcite, String sql) {
        try {
            calcite.plan(sql);
            return true;
        } catch (RuntimeException | AssertionError e) {
            return false;
        }
    }

    /** Makes whole passes over the queries until the turn is up, and returns each one's milliseconds. */
    private List<double[]> takeTurn(Consumer<String> planner, List<String> queries) {
        long end = System.nanoTime() + Duration.ofSeconds(seconds).toNanos() / TURNS;
        List<double[]> passes = new ArrayList<>();
        do {
            double[] millis = new double[queries.size()];
            for (int i = 0; i < millis.length; i++) {
                long start = System.nanoTime();
                planner.accept(queries.get(i));
                millis[i] = (System.nanoTime() - start) / 1e6;
            }
            passes.add(millis);
        } while (System.nanoTime() < end);
        return passes;
    }

    private void report(Name name, String planner, String queries, List<double[]> passes) {
        List<Double> medians = new ArrayList<>();
        for (int i = 0; i < passes.get(0).length; i++) {
            int query = i;
            medians.add(Report.median(passes.stream().map(pass -> pass[query]).toList()));
        }
        rows.add(List.of(
                name.toString(),
                planner,
                queries,
                Integer.toString(passes.size()),
                Report.number(Report.median(medians)),
                Report.number(Collections.max(medians))));
    }
}
