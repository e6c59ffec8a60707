package dev.tufa.server;

import dev.tufa.spi.Policy;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * What SQL from the network may reach.
 *
 * @param folders the only ones whose files it may read and write
 * @param database the database's own folder, which is out of reach even inside one of those
 */
public record RemotePolicy(
        List<Path> folders,
        @Nullable Path database,
        boolean attach,
        boolean spark,
        @Override boolean isReadOnly) implements Policy {
    public RemotePolicy {
        for (Path folder : folders) {
            if (!Files.isDirectory(folder)) {
                throw new TufaException(SqlState.UNDEFINED_FILE, "\"" + folder + "\" is not a folder");
            }
        }
        folders = folders.stream().map(RemotePolicy::resolved).toList();
        database = database == null ? null : resolved(database);
    }

    @Override
    public void checkRead(Path path) {
        Path real = resolved(path);
        if (folders.stream().noneMatch(real::startsWith) || (database != null && real.startsWith(database))) {
            throw outside(path);
        }
    }

    @Override
    public void checkWrite(Path path) {
        if (isReadOnly) {
            throw new TufaException(SqlState.READ_ONLY_SQL_TRANSACTION, "cannot write a file: the server is read-only");
        }
        checkRead(path);
        // Replacing a folder would take along all that is in it.
        Path real = resolved(path);
        if (folders.contains(real) || (database != null && database.startsWith(real))) {
            throw outside(path);
        }
    }

    @Override
    public void checkAttach(String url) {
        if (!attach) {
            throw refusal("ATTACH needs a server started with --allow-attach");
        }
    }

    @Override
    public void checkSetting(String name, String value) {
        if (name.equals("spark_master") && !spark) {
            throw refusal("spark_master needs a server started with --allow-spark");
        }
    }

    /** With links and dots resolved as the system would. The part that does not exist yet must be plain names. */
    private static Path resolved(Path path) {
        Path whole = path.toAbsolutePath();
        Path existing = whole;
        while (!Files.exists(existing, LinkOption.NOFOLLOW_LINKS) && existing.getParent() != null) {
            existing = existing.getParent();
        }
        Path rest = existing.getNameCount() == whole.getNameCount()
                ? Path.of("")
                : whole.subpath(existing.getNameCount(), whole.getNameCount());
        if (StreamSupport.stream(rest.spliterator(), false)
                .anyMatch(name -> name.toString().equals(".."))) {
            throw outside(path);
        }
        try {
            return existing.toRealPath().resolve(rest).normalize();
        } catch (IOException danglingLink) {
            throw outside(path);
        }
    }

    /** The same words whether or not the file exists, so that they tell nothing of the machine. */
    private static TufaException outside(Path path) {
        return refusal("\"" + path + "\" is not in a folder that the server was given with --files");
    }

    private static TufaException refusal(String reason) {
        return new TufaException(SqlState.INSUFFICIENT_PRIVILEGE, "permission denied: " + reason);
    }
}
