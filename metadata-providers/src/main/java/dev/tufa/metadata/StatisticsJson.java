package dev.tufa.metadata;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tufa.spi.data.Vector;
import dev.tufa.spi.statistics.ColumnStatistics;
import dev.tufa.spi.statistics.RowSample;
import dev.tufa.spi.statistics.StoredStatistics;
import dev.tufa.spi.statistics.TableStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.util.ImmutableBitSet;

/** The versioned JSON form of statistics. Tables and columns are known by their names. */
public final class StatisticsJson {
    private static final String FORMAT = "tufa-statistics";
    private static final int VERSION = 1;
    private static final ObjectMapper MAPPER = new ObjectMapper();

    /** A table to be written. */
    public record Table(RelDataType rowType, TableStatistics statistics) {}

    /** How much of the users' data is written. */
    public enum Detail {
        /** Counts, shares and widths alone. */
        COUNTS,
        /** Also frequent values and histograms, whose ends are the least and greatest values. */
        VALUES,
        /** Also sampled rows. */
        SAMPLES
    }

    private final JsonNode tables;

    private StatisticsJson(JsonNode tables) {
        this.tables = tables;
    }

    public static String write(Map<String, Table> tables, Detail detail) {
        ObjectNode root = MAPPER.createObjectNode().put("format", FORMAT).put("version", VERSION);
        ObjectNode written = root.putObject("tables");
        tables.forEach((name, table) -> {
            ObjectNode columns = written.putObject(name)
                    .put("rows", Math.round(table.statistics().rowCount()))
                    .putObject("columns");
            for (RelDataTypeField field : table.rowType().getFieldList()) {
                ColumnStatistics column = table.statistics().column(field.getIndex());
                if (column != null) {
                    RowSample sample = detail == Detail.SAMPLES
                            ? table.statistics().sample(ImmutableBitSet.of(field.getIndex()))
                            : null;
                    ColumnJson.write(
                            columns.putObject(field.getName()),
                            field.getType(),
                            detail == Detail.COUNTS ? column.withoutValues() : column,
                            sample == null ? null : sample.column(field.getIndex()));
                }
            }
        });
        return root.toPrettyString() + "\n";
    }

    public static StatisticsJson parse(String json) {
        JsonNode root;
        try {
            root = MAPPER.readTree(json);
        } catch (JsonProcessingException e) {
            String place =
                    e.getLocation() == null ? "" : "line " + e.getLocation().getLineNr() + ": ";
            throw ColumnJson.invalid("the text", "is not JSON: " + place + e.getOriginalMessage());
        }
        if (!root.path("format").asText().equals(FORMAT) || !root.path("tables").isObject()) {
            throw ColumnJson.invalid("the text", "needs \"format\": \"" + FORMAT + "\" and an object \"tables\"");
        }
        if (root.path("version").asInt() != VERSION) {
            throw ColumnJson.invalid(
                    "the text",
                    "has version \"" + root.path("version").asText() + "\", and only " + VERSION + " can be read");
        }
        return new StatisticsJson(root.path("tables"));
    }

    public List<String> tables() {
        return tables.propertyStream().map(Map.Entry::getKey).toList();
    }

    /** The statistics of one of {@link #tables}, for a table that has every column that they describe. */
    public StoredStatistics statistics(String name, RelDataType rowType) {
        JsonNode table = tables.path(name);
        double rows = ColumnJson.number(table, "rows", Estimate.MAX_ROWS, "table " + name);
        Map<Integer, ColumnStatistics> columns = new HashMap<>();
        Map<Integer, Vector> sampled = new HashMap<>();
        for (Map.Entry<String, JsonNode> column : table.path("columns").properties()) {
            String place = "column " + name + "." + column.getKey();
            RelDataTypeField field = rowType.getField(column.getKey(), true, false);
            if (field == null) {
                throw ColumnJson.invalid(place, "does not exist");
            }
            ColumnJson read = new ColumnJson(column.getValue(), field.getType(), place);
            columns.put(field.getIndex(), read.statistics());
            if (column.getValue().has("sample")) {
                sampled.put(field.getIndex(), read.sample());
            }
        }
        int[] sizes =
                sampled.values().stream().mapToInt(Vector::capacity).distinct().toArray();
        if (sizes.length > 1) {
            throw ColumnJson.invalid("table " + name, "has samples of different lengths");
        }
        return new StoredStatistics(rows, columns, new RowSample(sizes.length == 0 ? 0 : sizes[0], sampled));
    }
}
