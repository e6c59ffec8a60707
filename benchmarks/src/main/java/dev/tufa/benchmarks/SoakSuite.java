package dev.tufa.benchmarks;

import dev.tufa.adapters.tpc.Workload;
import dev.tufa.benchmarks.peer.Answer;
import dev.tufa.benchmarks.peer.TpcData;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Many connections run TPC-H queries with changing literals at once, while the heap and the classes are watched. */
@Command(name = "soak", description = "Run mixed queries on many connections, and watch for wrong answers and leaks.")
final class SoakSuite implements Callable<Integer> {
    private static final double SCALE = 0.01;
    private static final int LITERAL_SETS = 25;
    private static final int SAMPLES = 5;

    @Option(names = "--connections", description = "Default: 16.")
    int connections = 16;

    @Option(names = "--seconds", description = "Default: 300.")
    int seconds = 300;

    @Option(names = "--data", description = "Where generated data is kept. Default: target/data.")
    Path cache = Path.of("target", "data");

    private record Question(String sql, Answer answer) {}

    private final LongAdder answered = new LongAdder();

    @Override
    public Integer call() throws IOException, SQLException, InterruptedException, ExecutionException {
        TpchSuite tpch = new TpchSuite();
        Workload workload = tpch.workload(SCALE);
        TpcData data = new TpcData(workload, cache, Runtime.getRuntime().availableProcessors());
        List<Question> questions = new ArrayList<>();
        try (Connection peer = data.duckDb()) {
            for (String query : workload.queries().values()) {
                for (int literals = 0; literals < LITERAL_SETS; literals++) {
                    String sql = tpch.vary(query, literals);
                    questions.add(new Question(sql, Answer.of(peer, sql).sorted()));
                }
            }
        }
        Instant end = Instant.now().plusSeconds(seconds);
        ExecutorService threads = Executors.newCachedThreadPool();
        List<Future<@Nullable String>> faults = new ArrayList<>();
        for (int i = 0; i < connections; i++) {
            int seed = i;
            faults.add(threads.submit(() -> ask(data, questions, seed, end)));
        }
        Report.print(List.of("seconds", "queries", "heap MB", "classes"), watch());
        int failed = 0;
        for (Future<@Nullable String> fault : faults) {
            if (fault.get() != null) {
                System.out.println("FAILED: " + fault.get());
                failed++;
            }
        }
        threads.shutdown();
        System.out.println(
                connections - failed + " of " + connections + " connections got DuckDB's answers throughout.");
        return failed == 0 ? 0 : 1;
    }

    /** Returns the first fault. Every other connection has so little memory that it spills. */
    private @Nullable String ask(TpcData data, List<Question> questions, int seed, Instant end) throws SQLException {
        Random random = new Random(seed);
        try (Connection tufa = data.tufa();
                Statement statement = tufa.createStatement()) {
            statement.execute(seed % 2 == 0 ? "RESET memory_limit" : "SET memory_limit = '1MB'");
            while (Instant.now().isBefore(end)) {
                Question question = questions.get(random.nextInt(questions.size()));
                String difference = Answer.of(statement, question.sql).sorted().differenceFrom(question.answer);
                if (difference != null) {
                    return difference + " for " + question.sql;
                }
                answered.increment();
            }
        }
        return null;
    }

    /** The last sample is taken while the connections are still at work. */
    private List<List<String>> watch() throws InterruptedException {
        Duration step = Duration.ofSeconds(seconds).multipliedBy(29).dividedBy(30L * SAMPLES);
        List<List<String>> samples = new ArrayList<>();
        for (int sample = 1; sample <= SAMPLES; sample++) {
            Thread.sleep(step.toMillis());
            System.gc();
            long heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
            samples.add(List.of(
                    Long.toString(step.multipliedBy(sample).toSeconds()),
                    answered.toString(),
                    Long.toString(heap >> 20),
                    Integer.toString(ManagementFactory.getClassLoadingMXBean().getLoadedClassCount())));
        }
        return samples;
    }
}
