package dev.tufa.rules.rewrite.scalar;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Classes of things that have been declared equal. */
public final class DisjointSets<T> {
    private final Map<T, List<T>> classes = new LinkedHashMap<>();

    /** The members of a thing's class, in one list that all of them share. */
    public List<T> classOf(T member) {
        return classes.computeIfAbsent(member, alone -> new ArrayList<>(List.of(alone)));
    }

    public void merge(T a, T b) {
        List<T> first = classOf(a);
        List<T> second = classOf(b);
        if (first != second) {
            List<T> larger = first.size() >= second.size() ? first : second;
            List<T> smaller = larger == first ? second : first;
            larger.addAll(smaller);
            smaller.forEach(member -> classes.put(member, larger));
        }
    }

    public List<List<T>> classes() {
        return classes.entrySet().stream()
                .filter(entry -> entry.getValue().get(0).equals(entry.getKey()))
                .map(Map.Entry::getValue)
                .toList();
    }
}
