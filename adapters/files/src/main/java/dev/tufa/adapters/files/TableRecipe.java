package dev.tufa.adapters.files;

import dev.tufa.execution.memory.MemoryAccountant;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * All that was found out about a table's files, as plain data. Any process that sees the files can open it, and gets
 * the same columns and splits without a pass over them. Only copies of one recipe are equal.
 */
public final class TableRecipe implements Serializable {
    private static final long serialVersionUID = 1;

    /** A file's rows, and the text of each partition column's value in them. */
    record Part(List<RowRun> runs, List<@Nullable String> partition) implements Serializable {}

    private final UUID id = UUID.randomUUID();

    /** Those that the files hold, and then those that their folders give. */
    final List<Field> columns;

    final int storedColumns;

    /** For each column of the table, its place among {@link #columns}. */
    final List<Integer> order;

    final List<Part> parts = new ArrayList<>();
    final long fileBytes;

    TableRecipe(FileSource source, FileSet files, Format format, Work work) {
        PartitionFolders folders = new PartitionFolders(files);
        List<Field> keys = keys(source, folders.keys());
        List<Field> declared = source.columns().stream()
                .filter(column -> Field.position(column.name(), Field.names(keys)) < 0)
                .toList();
        if (declared.isEmpty() && !source.columns().isEmpty()) {
            throw new TufaException(
                    SqlState.INVALID_TABLE_DEFINITION, "a table needs a column besides the keys of its folders");
        }
        ZoneId zone = ZoneId.of(source.zone());
        FileOptions options = FileOptions.parse(source.options()).as(format).skippingEmptyRows();
        Survey survey = files.files().isEmpty()
                ? new Survey(declared, List.of())
                : format.survey(new Survey.Request(source.location(), files.files(), declared, options, zone, work));
        columns = new ArrayList<>(survey.columns());
        storedColumns = columns.size();
        // Some writers keep a key in the files too.
        keys.removeIf(key -> Field.position(key.name(), Field.names(survey.columns())) >= 0);
        survey.runs().forEach(runs -> parts.add(new Part(runs, new ArrayList<>())));
        for (Field key : keys) {
            Field typed = folders.typed(key);
            columns.add(typed);
            List<@Nullable String> values = folders.values(typed, zone);
            for (int i = 0; i < values.size(); i++) {
                parts.get(i).partition().add(values.get(i));
            }
        }
        List<String> names = Field.names(columns);
        order = IntStream.concat(
                        source.columns().stream().mapToInt(column -> Field.position(column.name(), names)),
                        IntStream.range(0, names.size()))
                .distinct()
                .boxed()
                .toList();
        fileBytes = files.bytes();
    }

    /** Those of PARTITIONED BY and then the other folders'; where a key is among the columns, as it is declared. */
    private static List<Field> keys(FileSource source, List<String> found) {
        List<Field> keys = new ArrayList<>(source.partitionedBy());
        for (String name : found) {
            if (Field.position(name, Field.names(keys)) < 0) {
                keys.add(new Field(name, null));
            }
        }
        keys.replaceAll(key -> {
            int declared = Field.position(key.name(), Field.names(source.columns()));
            return declared < 0 ? key : source.columns().get(declared);
        });
        return keys;
    }

    /** A table whose scans fail if a file has changed since the recipe was made. */
    public FileTable open(MemoryAccountant memory) {
        return new FileTable(this, memory);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TableRecipe that && id.equals(that.id);
    }

    @Override
    public int hashCode() {
        return id.hashCode();
    }
}
