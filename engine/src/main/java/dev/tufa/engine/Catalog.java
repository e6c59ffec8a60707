package dev.tufa.engine;

import com.google.common.collect.Sets;
import dev.tufa.execution.storage.MemoryTable;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import dev.tufa.sql.Name;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All tables and views at one moment. It never changes, so a statement that holds one reads a single snapshot. */
public final class Catalog {
    private static final Set<List<String>> QUALIFIERS = Set.of(List.of(), List.of("public"), List.of("tufa", "public"));

    private final SortedMap<String, Relation> relations;

    /** Shared by catalogs that differ in rows alone. */
    private final Object definitions;

    private Catalog(SortedMap<String, Relation> relations, Object definitions) {
        this.relations = relations;
        this.definitions = definitions;
    }

    static Catalog empty() {
        return new Catalog(new TreeMap<>(), new Object());
    }

    /** In order of name. */
    public Collection<Relation> relations() {
        return Collections.unmodifiableCollection(relations.values());
    }

    public @Nullable Relation find(String name) {
        return relations.get(name);
    }

    @Nullable
    Relation find(Name name) {
        return QUALIFIERS.contains(name.qualifiers()) ? find(name.simple()) : null;
    }

    Relation get(Name name) {
        Relation relation = find(name);
        if (relation == null) {
            throw name.error(SqlState.UNDEFINED_TABLE, "relation \"" + name + "\" does not exist");
        }
        return relation;
    }

    Relation.Table table(Name name) {
        if (get(name) instanceof Relation.Table table) {
            return table;
        }
        throw name.error(SqlState.WRONG_OBJECT_TYPE, "\"" + name + "\" is a view, not a table");
    }

    Relation.Table table(String name) {
        if (find(name) instanceof Relation.Table table) {
            return table;
        }
        throw new TufaException(SqlState.UNDEFINED_TABLE, "table \"" + name + "\" does not exist");
    }

    Stream<Relation.Table> tables() {
        return relations.values().stream()
                .filter(Relation.Table.class::isInstance)
                .map(Relation.Table.class::cast);
    }

    Stream<Relation.View> viewsUsing(String name) {
        return views().filter(view -> view.uses().contains(name));
    }

    private Stream<Relation.View> views() {
        return relations.values().stream()
                .filter(Relation.View.class::isInstance)
                .map(Relation.View.class::cast);
    }

    Optional<Relation.Table> tableWithIndex(String index) {
        return tables().filter(table -> table.indexes().contains(index)).findAny();
    }

    /** Whether a new object can have this name. Unless {@code ifNotExists}, a taken name is an error. */
    boolean isFree(Name name, boolean ifNotExists) {
        if (!QUALIFIERS.contains(name.qualifiers())) {
            throw name.error(
                    SqlState.INVALID_SCHEMA_NAME,
                    "schema \"" + String.join(".", name.qualifiers()) + "\" does not exist");
        }
        boolean free = find(name) == null && tableWithIndex(name.simple()).isEmpty();
        if (!free && !ifNotExists) {
            throw name.error(SqlState.DUPLICATE_TABLE, "relation \"" + name + "\" already exists");
        }
        return free;
    }

    Object definitions() {
        return definitions;
    }

    /** With a new or redefined relation. */
    Catalog define(Relation relation) {
        return define(relation.name(), relation);
    }

    Catalog define(String name, Relation relation) {
        return edit(new Object(), copy -> copy.put(name, relation));
    }

    /** With other rows in a table. */
    Catalog refill(Relation.Table table, MemoryTable data) {
        return edit(definitions, copy -> copy.put(table.name(), table.with(data)));
    }

    Catalog without(Set<String> names) {
        return edit(new Object(), copy -> copy.keySet().removeAll(names));
    }

    private Catalog edit(Object newDefinitions, Consumer<Map<String, Relation>> change) {
        SortedMap<String, Relation> copy = new TreeMap<>(relations);
        change.accept(copy);
        return new Catalog(copy, newDefinitions);
    }

    /**
     * Adds what a transaction made of {@code base}. The first to commit wins: it is a conflict if both wrote one
     * relation, or if both changed definitions, since one's new view may read what the other dropped.
     */
    Catalog merge(Catalog base, Catalog working) {
        if (this == base) {
            return working;
        }
        boolean redefined = working.definitions != base.definitions;
        if (redefined && definitions != base.definitions) {
            throw conflict("the catalog");
        }
        return edit(redefined ? working.definitions : definitions, copy -> {
            for (String name : Sets.union(base.relations.keySet(), working.relations.keySet())) {
                if (working.find(name) != base.find(name)) {
                    if (find(name) != base.find(name)) {
                        throw conflict("\"" + name + "\"");
                    }
                    copy.compute(name, (key, old) -> working.find(name));
                }
            }
        });
    }

    private static TufaException conflict(String what) {
        return new TufaException(
                SqlState.SERIALIZATION_FAILURE,
                "could not commit: another connection changed " + what + " first, so this transaction was rolled back");
    }
}
