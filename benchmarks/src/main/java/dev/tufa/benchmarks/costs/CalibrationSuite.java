package dev.tufa.benchmarks.costs;

import dev.tufa.benchmarks.Report;
import dev.tufa.benchmarks.planning.TufaPlanner;
import dev.tufa.cost.CostProfile;
import dev.tufa.cost.Rates;
import dev.tufa.execution.memory.MemoryAccountant;
import dev.tufa.execution.storage.MemoryTable;
import dev.tufa.execution.storage.TableDefinition;
import dev.tufa.execution.storage.TableWriter;
import dev.tufa.functions.Types;
import dev.tufa.planner.OptimizerSettings;
import dev.tufa.planner.Plan;
import dev.tufa.spi.data.Batch;
import dev.tufa.spi.data.Layout;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * Fits the cost model's {@link Rates} to the engine. Small queries each stress a few operators on one thread. A plan's
 * cost is linear in the rates, so the rates that minimise the squared relative error follow from least squares.
 */
@Command(name = "calibration", description = "Fit the cost model's rates to measured operator times.")
public final class CalibrationSuite implements Callable<Integer> {
    private static final int FACT_ROWS = 2_000_000;
    private static final int MEDIUM_ROWS = 50_000;
    private static final int SMALL_ROWS = 1_000;

    /** Keys this far apart are hashed; consecutive ones index an array. The model does not tell them apart. */
    private static final long SPARSE_STEP = 1_000_003;

    private static final double NUDGE = 1e-4;
    private static final double LEAST_RATE = 0.01;
    private static final int FIT_ROUNDS = 10_000;

    private static final List<String> QUERIES = List.of(
            "select sum(a) from facts",
            "select sum(a), sum(b), sum(c), sum(small) from facts",
            "select sum(a), min(a), max(a) from facts",
            "select sum(a * b + c) from facts",
            "select sum((a + 1) * (b - 2) + (c + 3) * (a - b)) from facts",
            "select count(*) from facts where a < 50",
            "select sum(c) from facts where a < 10 and b < 50",
            "select small, sum(a) from facts group by small",
            "select a, b, sum(c), min(c) from facts group by a, b",
            "select max(s) from (select sum(a) s from facts group by medium) g",
            "select max(s) from (select sum(a) s from facts group by large) g",
            "select max(s) from (select sum(a) s from facts group by sparse_large) g",
            "select sum(f.a * d.b) from facts f join smalls d on f.small = d.id",
            "select sum(f.a * d.b) from facts f join mediums d on f.medium = d.id",
            "select sum(f.a * d.b) from facts f join mediums d on f.sparse_medium = d.sparse_id",
            "select sum(f.a * d.b) from facts f join mediums d on f.medium = d.id where d.a < 2",
            "select sum(f.a * d.b) from facts f join mediums d on f.sparse_medium = d.sparse_id where d.a < 2",
            "select sum(f.a * d.b) from facts f join larges d on f.large = d.id",
            "select sum(f.a * d.b) from facts f join larges d on f.sparse_large = d.sparse_id",
            "select sum(f.a * d.b) from facts f join larges d on f.large = d.id where d.a < 10",
            "select sum(f.a * d.b) from facts f join larges d on f.sparse_large = d.sparse_id where d.a < 10",
            // NOT IN always builds on its subquery, so these time little else.
            "select count(*) from smalls where nullif(id, -1) not in (select id from larges)",
            "select count(*) from smalls where nullif(id, -1) not in (select large from larges)",
            "select count(*) from smalls where nullif(id, -1) not in (select sparse_large from larges)",
            "select count(*) from smalls where nullif(id, -1) not in (select medium from mediums)",
            "select count(*) from smalls where nullif(id, -1) not in (select sparse_medium from mediums)",
            "select sum(f.a * d.b + d.a * d.c + d.small * d.medium) from facts f join larges d on f.large = d.id",
            "select sum(f.a * d.b) from mediums f join smalls d on f.a < d.b - 95 where d.c < 10",
            "select large, a from facts order by large, a limit 10",
            "select large, a from mediums order by large, a",
            "select sparse_large, a, b, c from larges order by sparse_large");

    @Option(names = "--repetitions", description = "Runs of each query; the shortest counts. Default: 12.")
    int repetitions = 12;

    @Override
    public Integer call() throws IOException, ReflectiveOperationException {
        TufaPlanner planner = new TufaPlanner(Map.of(
                "facts", table("facts", FACT_ROWS),
                "larges", table("larges", FACT_ROWS / 2),
                "mediums", table("mediums", MEDIUM_ROWS),
                "smalls", table("smalls", SMALL_ROWS)));
        double[] shipped = values(CostProfile.LOCAL.rates());
        List<PlanRunner> runners = new ArrayList<>();
        double[][] work = new double[QUERIES.size()][shipped.length];
        double[] costs = new double[QUERIES.size()];
        for (int query = 0; query < costs.length; query++) {
            Plan plan = planner.plan(QUERIES.get(query), settings(shipped));
            runners.add(new PlanRunner(plan, 1));
            costs[query] = plan.cost().total();
            for (int rate = 0; rate < shipped.length; rate++) {
                double[] nudged = shipped.clone();
                nudged[rate] += NUDGE;
                work[query][rate] = (planner.plan(QUERIES.get(query), settings(nudged))
                                        .cost()
                                        .total()
                                - costs[query])
                        / NUDGE;
            }
        }
        for (int repetition = 0; repetition < repetitions; repetition++) {
            runners.forEach(PlanRunner::run);
        }
        double[] nanos = runners.stream()
                .mapToDouble(runner -> runner.bestMillis() * 1e6)
                .toArray();
        double[] fittedCosts = costs.clone();
        double[] fitted = fit(shipped, work, nanos, fittedCosts);
        report(shipped, fitted, nanos, costs, fittedCosts);
        return 0;
    }

    /** Improves one rate at a time, keeping each positive, and {@code costs} in step. */
    private static double[] fit(double[] start, double[][] work, double[] nanos, double[] costs) {
        double[] rates = start.clone();
        for (int step = 0; step < FIT_ROUNDS * rates.length; step++) {
            int rate = step % rates.length;
            double slope = 0;
            double curvature = 0;
            for (int query = 0; query < nanos.length; query++) {
                // Dividing by both times makes half as bad an error as double.
                double weight = 1 / (nanos[query] * costs[query]);
                slope += weight * work[query][rate] * (nanos[query] - costs[query]);
                curvature += weight * work[query][rate] * work[query][rate];
            }
            double change = Math.max(LEAST_RATE - rates[rate], slope / curvature / 2);
            rates[rate] += change;
            for (int query = 0; query < nanos.length; query++) {
                costs[query] += change * work[query][rate];
            }
        }
        return rates;
    }

    private static void report(double[] shipped, double[] fitted, double[] nanos, double[] costs, double[] fittedCosts)
            throws IOException {
        List<List<String>> queries = new ArrayList<>();
        for (int query = 0; query < nanos.length; query++) {
            queries.add(List.of(
                    QUERIES.get(query),
                    Report.number(nanos[query] / 1e6),
                    Report.number(costs[query] / 1e6),
                    Report.number(fittedCosts[query] / 1e6)));
        }
        queries.add(List.of("geometric mean of the error factor", "", error(costs, nanos), error(fittedCosts, nanos)));
        Report.print(List.of("query", "measured ms", "shipped cost", "fitted cost"), queries);
        List<List<String>> rates = new ArrayList<>();
        for (RecordComponent rate : Rates.class.getRecordComponents()) {
            rates.add(
                    List.of(rate.getName(), Report.number(shipped[rates.size()]), Report.number(fitted[rates.size()])));
        }
        Report.print(List.of("rate", "shipped ns", "fitted ns"), rates);
    }

    private static String error(double[] costs, double[] nanos) {
        return Report.number(Report.geometricMean(IntStream.range(0, nanos.length)
                .mapToObj(query -> Math.max(costs[query] / nanos[query], nanos[query] / costs[query]))
                .toList()));
    }

    private static double[] values(Rates rates) throws ReflectiveOperationException {
        RecordComponent[] components = Rates.class.getRecordComponents();
        double[] values = new double[components.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = (Double) components[i].getAccessor().invoke(rates);
        }
        return values;
    }

    private static OptimizerSettings settings(double[] values) throws ReflectiveOperationException {
        Rates rates = (Rates) Rates.class.getConstructors()[0].newInstance(
                Arrays.stream(values).boxed().toArray());
        return OptimizerSettings.builder()
                .profile(CostProfile.local(rates))
                .threads(1)
                .useHistory(false)
                .build();
    }

    /** Consecutive and sparse ids; random references to each other table, in both forms; and three percentages. */
    private static MemoryTable table(String name, int rows) {
        List<String> columns =
                List.of("id", "sparse_id", "small", "medium", "sparse_medium", "large", "sparse_large", "a", "b", "c");
        RelDataType rowType =
                Types.FACTORY.createStructType(Collections.nCopies(columns.size(), Types.BIGINT), columns);
        TableWriter writer = MemoryTable.empty(
                        new TableDefinition(name, rowType, List.of()), MemoryAccountant.process())
                .writer();
        SplittableRandom random = new SplittableRandom(rows);
        for (int first = 0; first < rows; first += Batch.MAX_ROWS) {
            Batch batch = Batch.allocate(Collections.nCopies(columns.size(), Layout.LONG), Batch.MAX_ROWS);
            for (long id = first; id < rows && batch.size < Batch.MAX_ROWS; id++, batch.size++) {
                long medium = random.nextLong(MEDIUM_ROWS);
                long large = random.nextLong(FACT_ROWS / 2);
                long[] row = {
                    id,
                    id * SPARSE_STEP,
                    random.nextLong(SMALL_ROWS),
                    medium,
                    medium * SPARSE_STEP,
                    large,
                    large * SPARSE_STEP,
                    random.nextLong(100),
                    random.nextLong(100),
                    random.nextLong(100)
                };
                for (int column = 0; column < row.length; column++) {
                    batch.columns[column].longs[batch.size] = row[column];
                }
            }
            writer.append(batch);
        }
        return writer.commit();
    }
}
