package dev.tufa.cli;

import dev.tufa.adapters.jdbc.Drivers;
import dev.tufa.engine.Checker;
import dev.tufa.engine.Database;
import dev.tufa.engine.Diagnostic;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** Prints the errors and warnings of files in the form that editors and CI read. */
@Command(
        name = "check",
        description = "Compile files without running them, and print every error and warning.",
        mixinStandardHelpOptions = true)
final class CheckCommand implements Callable<Integer> {
    @ParentCommand
    @SuppressWarnings("NullAway.Init")
    Main main;

    @Option(names = "--db", paramLabel = "DIR", description = "Check against the database in this folder.")
    @Nullable
    Path directory;

    @Parameters(paramLabel = "FILE", arity = "1..*", description = "UTF-8 files, each checked by itself.")
    List<Path> files = new ArrayList<>();

    @Override
    public Integer call() throws IOException {
        Path folder = directory != null ? directory : main.directory;
        Drivers.add(main.drivers);
        boolean failed = false;
        Writer out = main.console.out();
        try (Database database = EngineLoader.openToRead(folder)) {
            main.allowJava(database);
            for (Path file : files) {
                for (Diagnostic found : Checker.check(database.connect(), Main.read(file))) {
                    failed |= found.isError();
                    out.write("%s:%s:%s: %s: %s [%s]\n%s\n"
                            .formatted(
                                    file,
                                    found.line(),
                                    found.column(),
                                    found.severity().name().toLowerCase(Locale.ROOT),
                                    found.message(),
                                    found.state().code(),
                                    found.details()));
                }
                out.flush();
            }
        }
        return failed ? 1 : 0;
    }
}
