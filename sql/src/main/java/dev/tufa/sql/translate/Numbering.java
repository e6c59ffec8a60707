package dev.tufa.sql.translate;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Numbers distinct values in the order in which they first come. */
final class Numbering<T> {
    private final List<T> list = new ArrayList<>();
    private final Map<T, Integer> numbers = new HashMap<>();

    int add(T value) {
        Integer known = numbers.putIfAbsent(value, list.size());
        if (known != null) {
            return known;
        }
        list.add(value);
        return list.size() - 1;
    }

    /** Gives -1 for a value that was not added. */
    int indexOf(T value) {
        return list.isEmpty() ? -1 : numbers.getOrDefault(value, -1);
    }

    boolean contains(T value) {
        return indexOf(value) >= 0;
    }

    int size() {
        return list.size();
    }

    List<T> list() {
        return list;
    }
}
