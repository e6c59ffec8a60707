package dev.tufa.adapters.files;

import dev.tufa.execution.storage.MemoryTable;
import dev.tufa.execution.storage.TableDefinition;
import dev.tufa.execution.storage.TableWriter;
import dev.tufa.functions.Types;
import dev.tufa.spi.data.Batch;
import dev.tufa.spi.table.TableSnapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;

/** An example of a user's own format: each line of a log file is a row. */
public final class LinesFormat implements FileFormat {
    @Override
    public boolean accepts(String fileName) {
        return fileName.endsWith(".log");
    }

    @Override
    public TableSnapshot read(Request request) throws IOException {
        RelDataType rowType = Types.FACTORY.builder().add("line", Types.TEXT).build();
        TableWriter writer = MemoryTable.empty(
                        new TableDefinition(request.name(), rowType, List.of()), request.memory())
                .writer();
        Batch row = Batch.allocate(Batch.layouts(rowType), 1);
        row.size = 1;
        for (Path file : request.files()) {
            for (String line : Files.readAllLines(file)) {
                row.columns[0].set(0, line);
                writer.append(row);
            }
        }
        return writer.commit();
    }
}
