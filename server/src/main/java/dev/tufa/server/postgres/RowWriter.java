package dev.tufa.server.postgres;

import static java.util.Objects.requireNonNull;

import dev.tufa.engine.Column;
import dev.tufa.engine.Rows;
import dev.tufa.functions.BaseType;
import dev.tufa.functions.PostgresType;
import dev.tufa.functions.Types;
import dev.tufa.functions.Values;
import dev.tufa.spi.data.Vector;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;

/** Writes a result's description and its rows. */
final class RowWriter {
    private final Rows rows;
    private final Formats formats;
    private final RelDataType[] types;
    private final BaseType[] bases;

    /** For the columns that hold scaled longs, which need no String on their way; negative for the others. */
    private final int[] scales;

    RowWriter(Rows rows, Formats formats) {
        this.rows = rows;
        this.formats = formats;
        types = new RelDataType[rows.columns().size()];
        bases = new BaseType[types.length];
        scales = new int[types.length];
        for (int i = 0; i < types.length; i++) {
            types[i] = rows.columns().get(i).type();
            bases[i] = BaseType.of(types[i]);
            scales[i] = bases[i].isExact() ? types[i].getScale() : -1;
        }
    }

    static void describe(List<Column> columns, Formats formats, Reply out) {
        formats.checkCount(columns.size(), "result columns");
        out.begin('T').int16(columns.size());
        for (int i = 0; i < columns.size(); i++) {
            RelDataType type = columns.get(i).type();
            out.string(columns.get(i).name()).int32(0).int16(0).int32(PostgresType.oid(type));
            out.int16(Types.isArray(type) ? -1 : PostgresType.of(type).length).int32(PostgresType.modifier(type));
            out.int16(formats.isBinary(i) ? 1 : 0);
        }
        out.end();
    }

    void write(Reply out) {
        out.begin('D').int16(types.length);
        for (int i = 0; i < types.length; i++) {
            Vector vector = rows.vector(i);
            int row = rows.row();
            if (vector.isNull(row) || formats.isBinary(i)) {
                BinaryValues.write(vector.get(row), types[i], out);
                continue;
            }
            int begun = out.beginValue();
            if (scales[i] >= 0 && vector.overflow == null) {
                out.number(vector.longs[row], scales[i]);
            } else if (bases[i] == BaseType.DATE) {
                out.date(vector.longs[row]);
            } else if (bases[i] == BaseType.TEXT) {
                out.text((String) requireNonNull(vector.object(row)));
            } else {
                out.text(Values.format(requireNonNull(vector.get(row)), types[i], rows.zone()));
            }
            out.endValue(begun);
        }
        out.end();
    }
}
