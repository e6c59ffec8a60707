package dev.tufa.sql.tree;

import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.parser.SqlParserPos;

/** The path in {@code FROM 'path'}. */
public final class FileName extends SqlIdentifier {
    public FileName(String path, SqlParserPos pos) {
        super(path, pos);
    }

    public String path() {
        return names.get(0);
    }

    /** The file's name up to its first dot, which serves as the table's name. */
    public String stem() {
        String name = path().substring(path().lastIndexOf('/') + 1);
        int dot = name.indexOf('.');
        String stem = dot < 0 ? name : name.substring(0, dot);
        return stem.isEmpty() ? "file" : stem;
    }
}
