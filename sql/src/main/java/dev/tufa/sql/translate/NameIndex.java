package dev.tufa.sql.translate;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/** Finds things by name, exactly or in any letter case. Names may repeat. */
final class NameIndex<T> {
    private final Function<T, String> nameOf;
    private final Map<String, List<T>> byLowerCase = new HashMap<>();

    NameIndex(List<T> things, Function<T, String> nameOf) {
        this.nameOf = nameOf;
        things.forEach(this::add);
    }

    void add(T thing) {
        byLowerCase
                .computeIfAbsent(key(nameOf.apply(thing)), unused -> new ArrayList<>(1))
                .add(thing);
    }

    void remove(T thing) {
        alike(nameOf.apply(thing)).remove(thing);
    }

    List<T> find(String name, boolean exact) {
        List<T> alike = alike(name);
        if (!exact
                || alike.isEmpty()
                || (alike.size() == 1 && nameOf.apply(alike.get(0)).equals(name))) {
            return alike;
        }
        return alike.stream().filter(thing -> nameOf.apply(thing).equals(name)).toList();
    }

    /** The exact matches, or if there are none and the name was not quoted, those in any letter case. */
    List<T> findBest(String name, boolean quoted) {
        List<T> exact = find(name, true);
        return exact.isEmpty() && !quoted ? find(name, false) : exact;
    }

    private List<T> alike(String name) {
        return byLowerCase.getOrDefault(key(name), List.of());
    }

    private static String key(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
