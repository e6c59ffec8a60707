package dev.tufa.spi.rel;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Names for the fields of a row type, which Calcite needs to be distinct. */
public final class FieldNames {
    private FieldNames() {}

    /** A repeated name gets its position as a suffix, or the next number that is free. */
    public static List<String> distinct(List<String> names) {
        Set<String> taken = new HashSet<>();
        List<String> distinct = new ArrayList<>(names.size());
        for (String name : names) {
            String candidate = name;
            for (int suffix = distinct.size(); !taken.add(candidate); suffix++) {
                candidate = name + "_" + suffix;
            }
            distinct.add(candidate);
        }
        return distinct;
    }
}
