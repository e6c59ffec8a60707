package dev.tufa.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableSet;
import dev.tufa.adapters.files.AtomicFile;
import dev.tufa.engine.Database;
import dev.tufa.engine.plans.Finding.Status;
import dev.tufa.engine.plans.Plans;
import dev.tufa.engine.plans.Report;
import dev.tufa.metadata.StatisticsJson.Detail;
import dev.tufa.planner.Explain;
import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** Records the plans of a folder of queries, and checks them later. */
@Command(
        name = "plans",
        description = "Record the plans of a folder of .sql files, or check them.",
        mixinStandardHelpOptions = true)
final class PlansCommand {
    private static final String FOLDER = "A folder of .sql files, with one statement in each.";

    /** The least that fails a check. */
    enum Threshold {
        CHANGED(EnumSet.complementOf(EnumSet.of(Status.SAME))),
        REGRESSED(EnumSet.of(Status.REGRESSED, Status.ERROR));

        private final ImmutableSet<Status> failing;

        Threshold(Set<Status> failing) {
            this.failing = ImmutableSet.copyOf(failing);
        }
    }

    @ParentCommand
    @SuppressWarnings("NullAway.Init")
    Main main;

    @Command(name = "update", description = "Record each query's plan.", mixinStandardHelpOptions = true)
    void update(
            @Parameters(paramLabel = "DIR", description = FOLDER) Path folder,
            @Option(
                            names = "--db",
                            paramLabel = "DIR",
                            description = "Take the schema and statistics from this database.")
                    @Nullable
                    Path directory,
            @Option(
                            names = "--with-values",
                            description = "Also record histograms and sampled rows, which are your data.")
                    boolean values)
            throws IOException {
        try (Database database = open(directory)) {
            int count = Plans.update(
                    folder,
                    database,
                    values ? Detail.SAMPLES : Detail.COUNTS,
                    warning -> main.console.err().println("WARNING: " + warning));
            print("Recorded " + count + (count == 1 ? " plan\n" : " plans\n"));
        }
    }

    @Command(
            name = "check",
            description = "Plan each query again, and exit with 1 if a plan differs from its record.",
            mixinStandardHelpOptions = true)
    int check(
            @Parameters(paramLabel = "DIR", description = FOLDER) Path folder,
            @Option(names = "--db", paramLabel = "DIR", description = "Check against this database as it is now.")
                    @Nullable
                    Path directory,
            @Option(names = "--junit", paramLabel = "FILE", description = "Also write the findings as JUnit XML.")
                    @Nullable
                    Path junit,
            @Option(
                            names = "--fail-on",
                            paramLabel = "changed|regressed",
                            defaultValue = "changed",
                            description = "The least that fails the check. Default: changed.")
                    Threshold threshold)
            throws IOException {
        try (Database database = open(directory)) {
            Report report = Plans.check(folder, database);
            print(report.text());
            if (junit != null) {
                AtomicFile.write(
                        junit,
                        true,
                        out -> out.write(report.junit(threshold.failing).getBytes(UTF_8)));
            }
            return report.count(threshold.failing) == 0 ? 0 : 1;
        }
    }

    @Command(
            name = "explain",
            description = "Bring back one query's plan from the folder alone.",
            mixinStandardHelpOptions = true)
    void explain(
            @Parameters(index = "0", paramLabel = "DIR", description = FOLDER) Path folder,
            @Parameters(index = "1", paramLabel = "QUERY", description = "Its name, as check reports it.") String name,
            @Option(names = "--why-not", paramLabel = "HINT", description = "Say why the plan is not this one.")
                    @Nullable
                    String hint,
            @Option(names = "--steps", description = "Show each rewrite.") boolean steps)
            throws IOException {
        EngineLoader.newDatabase().close();
        StringBuilder out = new StringBuilder();
        Plans.ask(folder, name::equals, (query, inquiry) -> {
            out.append(steps ? inquiry.steps().text() + "\n" : "");
            out.append(hint != null ? inquiry.whyNot(hint).text() + "\n" : "");
            out.append(out.isEmpty() ? Explain.of(inquiry.plan()).estimates() + "\n" : "");
        });
        print(out.toString());
    }

    private @Nullable Database open(@Nullable Path option) throws IOException {
        EngineLoader.newDatabase().close();
        Path directory = option != null ? option : main.directory;
        return directory == null ? null : EngineLoader.openToRead(directory);
    }

    private void print(String text) throws IOException {
        main.console.out().write(text);
        main.console.out().flush();
    }
}
