package dev.tufa.cli;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.tufa.engine.Database;
import dev.tufa.engine.Rows;
import dev.tufa.spi.Policy;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Loads the engine's classes on another core while the arguments are being parsed. */
final class EngineLoader {
    private static final Thread LOADER =
            new Thread(() -> ((Rows) new Database().connect().execute("SELECT 1")).drain(), "tufa-loader");

    private static final Policy READ_ONLY = new Policy() {
        @Override
        public boolean isReadOnly() {
            return true;
        }
    };

    private EngineLoader() {}

    static void start() {
        LOADER.setDaemon(true);
        LOADER.start();
    }

    /** Waits for the loader, as Calcite's classes can deadlock when two threads initialize them. */
    static Database open(@Nullable Path folder) {
        return open(folder, Policy.ALLOW_ALL);
    }

    static Database open(@Nullable Path folder, Policy policy) {
        Uninterruptibles.joinUninterruptibly(LOADER);
        return folder == null ? new Database(policy) : Database.open(folder, policy);
    }

    static Database openToRead(@Nullable Path folder) throws IOException {
        if (folder != null && isAbsent(folder)) {
            throw new TufaException(SqlState.UNDEFINED_FILE, "there is no database in \"" + folder + "\"");
        }
        return open(folder, READ_ONLY);
    }

    /** Opening the folder would make a database there. */
    private static boolean isAbsent(Path folder) throws IOException {
        try (Stream<Path> entries = Files.isDirectory(folder) ? Files.list(folder) : Stream.empty()) {
            return entries.findAny().isEmpty();
        }
    }

    static Database newDatabase() {
        return open(null);
    }
}
