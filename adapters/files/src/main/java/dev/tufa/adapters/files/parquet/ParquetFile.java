package dev.tufa.adapters.files.parquet;

import com.google.common.base.Throwables;
import dev.tufa.adapters.files.FileErrors;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import dev.tufa.spi.data.Layout;
import dev.tufa.spi.data.Vector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.function.ObjIntConsumer;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.VersionParser;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReaderImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** One file's footer, and the reading of its column chunks. The file is open only while a chunk is read. */
record ParquetFile(Path path, FileTime modified, ParquetMetadata footer, List<ParquetColumn> columns) {
    static ParquetFile open(Path path) {
        try {
            FileTime modified = Files.getLastModifiedTime(path);
            try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(path), options())) {
                List<Type> fields = reader.getFileMetaData().getSchema().getFields();
                return new ParquetFile(
                        path,
                        modified,
                        reader.getFooter(),
                        fields.stream().map(ParquetColumn::of).toList());
            }
        } catch (IOException | RuntimeException e) {
            throw unreadable(path, "its footer", e);
        }
    }

    private static ParquetReadOptions options() {
        return ParquetReadOptions.builder(new PlainParquetConfiguration())
                .withCodecFactory(new Codecs())
                .usePageChecksumVerification(true)
                .build();
    }

    MessageType schema() {
        return footer.getFileMetaData().getSchema();
    }

    List<BlockMetaData> rowGroups() {
        return footer.getBlocks();
    }

    /** Gives a column of a row group to {@code sink}, in a reused vector, with each time its number of rows. */
    void read(int rowGroup, int column, int rowsAtOnce, ObjIntConsumer<Vector> sink) {
        String name = schema().getFieldName(column);
        InputFile input = new LocalInputFile(path);
        try {
            if (!Files.getLastModifiedTime(path).equals(modified)) {
                throw FileErrors.changed(path.toString());
            }
            try (ParquetFileReader file = ParquetFileReader.open(input, footer, options(), input.newStream())) {
                ColumnDescriptor descriptor = schema().getColumnDescription(new String[] {name});
                file.setRequestedSchema(List.of(descriptor));
                try (PageReadStore pages = file.readRowGroup(rowGroup)) {
                    decode(pages, descriptor, columns.get(column), rowsAtOnce, sink);
                }
            }
        } catch (IOException | RuntimeException e) {
            throw unreadable(path, "column \"" + name + "\"", e);
        }
    }

    private void decode(
            PageReadStore pages,
            ColumnDescriptor descriptor,
            ParquetColumn column,
            int rowsAtOnce,
            ObjIntConsumer<Vector> sink) {
        Vector vector = new Vector(Layout.of(column.type()), (int) Math.min(rowsAtOnce, pages.getRowCount()));
        boolean holdsBytes =
                !descriptor.getPrimitiveType().getPrimitiveTypeName().javaType.isPrimitive();
        VectorFiller filler = new VectorFiller(column, holdsBytes, vector);
        ColumnReader reader = new ColumnReaderImpl(descriptor, pages.getPageReader(descriptor), filler, writer());
        for (long left = pages.getRowCount(); left > 0; left -= rowsAtOnce) {
            int rows = (int) Math.min(left, rowsAtOnce);
            filler.fill(reader, rows);
            sink.accept(vector, rows);
        }
    }

    /** The reader makes up for some faults of old writers. */
    private VersionParser.@Nullable ParsedVersion writer() {
        try {
            return VersionParser.parse(String.valueOf(footer.getFileMetaData().getCreatedBy()));
        } catch (VersionParser.VersionParseException unknown) {
            return null;
        }
    }

    private static TufaException unreadable(Path path, String part, Exception e) {
        Throwable cause = Throwables.getRootCause(e);
        return new TufaException(
                cause instanceof TufaException ours ? ours.state() : SqlState.IO_ERROR,
                "could not read %s in Parquet file \"%s\": %s".formatted(part, path, cause.getMessage()),
                e);
    }
}
