package dev.tufa.adapters.files.parquet;

import dev.tufa.adapters.files.FileFormat;
import dev.tufa.spi.table.TableSnapshot;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Parquet files. Opening them reads only their footers. */
public final class ParquetFormat implements FileFormat {
    @Override
    public boolean accepts(String fileName) {
        return fileName.endsWith(".parquet");
    }

    @Override
    public TableSnapshot read(Request request) {
        List<ParquetFile> files = new ArrayList<>();
        for (Path file : request.files()) {
            request.cancellation().check();
            files.add(ParquetFile.open(file));
        }
        return new ParquetTable(files, request.memory());
    }
}
