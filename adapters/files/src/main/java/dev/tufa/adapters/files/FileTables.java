package dev.tufa.adapters.files;

import com.google.common.base.Suppliers;
import dev.tufa.execution.memory.MemoryAccountant;
import dev.tufa.spi.Cancellation;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import dev.tufa.spi.table.TableSnapshot;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The tables behind {@code FROM 'path'}. It keeps those used last, until their files change. Safe for any thread. */
public final class FileTables {
    /** Older tables go when the files of all that are kept exceed this share of the memory ceiling. */
    private static final double CACHE_SHARE = 0.25;

    private static final int MAX_TABLES = 256;
    private static final FileFormat CSV = new CsvFormat();

    private record Entry(FileSet files, TableSnapshot table) {}

    private final MemoryAccountant memory;
    private final Consumer<TableSnapshot> onDrop;
    private final Supplier<List<FileFormat>> formats = Suppliers.memoize(() -> Stream.concat(
                    ServiceLoader.load(FileFormat.class).stream().map(ServiceLoader.Provider::get), Stream.of(CSV))
            .toList());

    /** The least recently used comes first. */
    private final Map<String, Entry> entries = new LinkedHashMap<>(16, 0.75f, true);

    /** @param onDrop is told of each table that is no longer kept, so that it can let go of it too */
    public FileTables(MemoryAccountant memory, Consumer<TableSnapshot> onDrop) {
        this.memory = memory;
        this.onDrop = onDrop;
    }

    /** The present rows of a file, a folder or a glob: the same snapshot as last time if nothing has changed. */
    public TableSnapshot open(String location, int threads, Cancellation cancellation) {
        try {
            FileSet files = list(location);
            Optional<TableSnapshot> kept = find(location, files);
            if (kept.isPresent()) {
                return kept.get();
            }
            makeRoom(location, files.bytes());
            TableSnapshot table = formatOfAll(files.files())
                    .read(new FileFormat.Request(location, files.files(), memory, threads, cancellation));
            if (!list(location).equals(files)) {
                throw FileErrors.changed(location);
            }
            keep(location, new Entry(files, table)).ifPresent(raced -> onDrop.accept(raced.table()));
            return table;
        } catch (IOException e) {
            throw FileErrors.failed("read", Path.of(location), e);
        }
    }

    /** Whether {@link #open} would give this snapshot again. */
    public boolean isCurrent(String location, TableSnapshot table) {
        try {
            return find(location, list(location)).orElse(null) == table;
        } catch (IOException | TufaException gone) {
            return false;
        }
    }

    /** Lets go of all tables. */
    public void clear() {
        makeRoom("", Long.MAX_VALUE / 2);
    }

    private FileSet list(String location) throws IOException {
        return FileSet.of(location, file -> formatOf(file).isPresent());
    }

    private Optional<FileFormat> formatOf(Path file) {
        String name = String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT);
        return formats.get().stream().filter(format -> format.accepts(name)).findFirst();
    }

    private FileFormat formatOfAll(List<Path> files) {
        Optional<FileFormat> first = formatOf(files.get(0));
        for (Path file : files) {
            if (formatOf(file).isEmpty()) {
                throw new TufaException(
                        SqlState.FEATURE_NOT_SUPPORTED,
                        "the name of \"" + file + "\" is of no known format; if it is CSV, load it with COPY");
            } else if (!formatOf(file).equals(first)) {
                throw new TufaException(
                        SqlState.DATA_EXCEPTION,
                        "\"%s\" and \"%s\" differ in format; choose with a glob".formatted(files.get(0), file));
            }
        }
        return first.orElseThrow();
    }

    private synchronized Optional<TableSnapshot> find(String location, FileSet files) {
        return Optional.ofNullable(entries.get(location))
                .filter(entry -> entry.files().equals(files))
                .map(Entry::table);
    }

    private synchronized Optional<Entry> keep(String location, Entry entry) {
        return Optional.ofNullable(entries.put(location, entry));
    }

    /** Drops a location's old table, and others until files of some size fit. */
    private void makeRoom(String location, long bytes) {
        List<Entry> dropped = new ArrayList<>();
        synchronized (this) {
            Optional.ofNullable(entries.remove(location)).ifPresent(dropped::add);
            long total = bytes
                    + entries.values().stream()
                            .mapToLong(entry -> entry.files().bytes())
                            .sum();
            Iterator<Entry> oldest = entries.values().iterator();
            while (oldest.hasNext() && (total > memory.limit() * CACHE_SHARE || entries.size() >= MAX_TABLES)) {
                Entry entry = oldest.next();
                oldest.remove();
                total -= entry.files().bytes();
                dropped.add(entry);
            }
        }
        dropped.forEach(entry -> onDrop.accept(entry.table()));
    }
}
