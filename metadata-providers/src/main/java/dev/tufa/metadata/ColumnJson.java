package dev.tufa.metadata;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Comparators;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import dev.tufa.spi.data.Layout;
import dev.tufa.spi.data.Vector;
import dev.tufa.spi.rex.BoxedValues;
import dev.tufa.spi.statistics.ColumnStatistics;
import dev.tufa.spi.statistics.FrequentValues;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** One column's part of {@link StatisticsJson}. Values are written as they are stored: a date as its day number. */
record ColumnJson(JsonNode node, RelDataType type, String place) {
    private static final double ROUNDING_SLACK = 1e-6;

    static void write(ObjectNode node, RelDataType type, ColumnStatistics column, @Nullable Vector sample) {
        node.put("null_share", column.nullShare())
                .put("distinct", Math.round(column.distinct()))
                .put("width", column.width());
        if (!hasJsonForm(type) || column.histogram().isEmpty()) {
            return;
        }
        node.put("type", unitsOf(type));
        column.histogram().forEach(node.putArray("histogram")::addPOJO);
        column.frequent().values().forEach(node.putArray("frequent")::addPOJO);
        IntStream.range(0, column.frequent().size())
                .mapToDouble(column.frequent()::share)
                .forEach(node.putArray("shares")::add);
        if (sample != null) {
            IntStream.range(0, sample.capacity()).mapToObj(sample::get).forEach(node.putArray("sample")::addPOJO);
        }
    }

    private static boolean hasJsonForm(RelDataType type) {
        return Layout.of(type) != Layout.OBJECT || SqlTypeUtil.isCharacter(type);
    }

    /** The same for any two types whose stored values mean the same. */
    private static String unitsOf(RelDataType type) {
        if (SqlTypeUtil.isExactNumeric(type)) {
            return type.getScale() == 0 ? "integer" : "decimal with scale " + type.getScale();
        }
        if (SqlTypeUtil.isApproximateNumeric(type)) {
            return "float";
        }
        return SqlTypeUtil.isCharacter(type)
                ? "text"
                : type.getSqlTypeName().name().toLowerCase(Locale.ROOT);
    }

    ColumnStatistics statistics() {
        if (node.has("type") && !node.path("type").asText().equals(unitsOf(type))) {
            throw invalid(
                    place,
                    "is of type " + unitsOf(type) + ", not " + node.path("type").asText());
        }
        List<Object> frequent = ascending("frequent");
        double[] shares = node.path("shares")
                .valueStream()
                .mapToDouble(share -> share.asDouble(-1))
                .toArray();
        if (shares.length != frequent.size()
                || Arrays.stream(shares).anyMatch(share -> !(share >= 0))
                || Arrays.stream(shares).sum() > 1 + ROUNDING_SLACK) {
            throw invalid(place, "needs a share for each frequent value, together at most 1");
        }
        List<Object> histogram = ascending("histogram");
        if (histogram.size() == 1) {
            throw invalid(place, "needs at least two bounds in \"histogram\"");
        }
        return new ColumnStatistics(
                number(node, "null_share", 1, place),
                number(node, "distinct", Estimate.MAX_ROWS, place),
                number(node, "width", Integer.MAX_VALUE, place),
                new FrequentValues(frequent, shares),
                histogram);
    }

    Vector sample() {
        JsonNode values = node.path("sample");
        Vector sample = new Vector(Layout.of(type), values.size());
        for (int row = 0; row < values.size(); row++) {
            sample.set(row, values.path(row).isNull() ? null : value(values.path(row)));
        }
        return sample;
    }

    private List<Object> ascending(String field) {
        List<Object> values = node.path(field).valueStream().map(this::value).toList();
        if (!Comparators.isInOrder(values, BoxedValues.comparator(type))) {
            throw invalid(place, "needs \"" + field + "\" in ascending order");
        }
        return values;
    }

    private Object value(JsonNode value) {
        Layout layout = Layout.of(type);
        if (SqlTypeUtil.isCharacter(type) && value.isTextual()) {
            return value.asText();
        }
        if (layout == Layout.DOUBLE
                && (value.isNumber() || Set.of("NaN", "Infinity", "-Infinity").contains(value.asText()))) {
            return Double.valueOf(value.asText());
        }
        if ((layout == Layout.LONG || layout == Layout.WIDE) && value.isIntegralNumber() && value.canConvertToLong()) {
            return value.longValue();
        }
        if (layout == Layout.WIDE && value.isIntegralNumber()) {
            return value.bigIntegerValue();
        }
        throw invalid(place, "cannot hold the value " + value);
    }

    static double number(JsonNode parent, String field, double greatest, String place) {
        JsonNode number = parent.path(field);
        if (!number.isNumber() || number.asDouble() < 0 || number.asDouble() > greatest) {
            throw invalid(place, "needs \"" + field + "\" to be " + (greatest == 1 ? "from 0 to 1" : "a count"));
        }
        return number.asDouble();
    }

    static TufaException invalid(String place, String fault) {
        return new TufaException(SqlState.INVALID_PARAMETER_VALUE, "invalid statistics: " + place + " " + fault);
    }
}
