package dev.tufa.engine;

import com.google.common.base.Splitter;
import dev.tufa.engine.Completions.Item;
import dev.tufa.engine.Completions.Kind;
import dev.tufa.functions.Calls;
import dev.tufa.spi.Cancellation;
import dev.tufa.spi.data.WellFormed;
import dev.tufa.sql.Name;
import dev.tufa.sql.assist.Continuations;
import dev.tufa.sql.assist.Cursor;
import dev.tufa.sql.assist.Scope;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;

/** Completes keywords and names in unfinished SQL. */
public final class Completer {
    private static final String TYPES = "BIGINT,BOOLEAN,BYTEA,CHAR,DATE,DECIMAL,DOUBLE PRECISION,INT,INTEGER,INTERVAL,"
            + "NUMERIC,REAL,SMALLINT,TEXT,TIME,TIMESTAMP,TIMESTAMPTZ,UUID,VARCHAR";

    private final Rehearsal rehearsal;
    private final Cursor cursor;
    private final Scope scope;
    private final List<String> qualifiers;

    Completer(Rehearsal rehearsal, Cursor cursor) {
        this.rehearsal = rehearsal;
        this.cursor = cursor;
        scope = cursor.scope();
        qualifiers = cursor.qualifiers();
    }

    /** What the text defines before the cursor counts too. Nothing is run, and the connection stays as it is. */
    public static Completions complete(Connection connection, String typed, int offset) {
        String text = WellFormed.mended(typed);
        Objects.checkIndex(offset, text.length() + 1);
        Cancellation cancellation = new Cancellation();
        return LargeStack.call(cancellation, () -> {
            Cursor cursor = new Cursor(text, offset);
            if (!cursor.isAtWord()) {
                return new Completions(offset, offset, List.of());
            }
            Rehearsal rehearsal = new Rehearsal(connection, cancellation);
            rehearsal.define(text.substring(0, cursor.statementStart()));
            Set<List<Object>> seen = new HashSet<>();
            List<Item> items = new Completer(rehearsal, cursor)
                    .candidates()
                    .filter(item -> !(cursor.isQuoted() && item.kind() == Kind.FUNCTION))
                    .filter(item ->
                            bare(item).startsWith(cursor.prefix()) && seen.add(List.of(item.kind(), item.text())))
                    .toList();
            return new Completions(cursor.start(), cursor.end(), items);
        });
    }

    /** In lower case, without quotes. */
    static String bare(Item item) {
        String text = item.text();
        return (text.startsWith("\"") ? text.substring(1, text.length() - 1).replace("\"\"", "\"") : text)
                .toLowerCase(Locale.ROOT);
    }

    private Stream<Item> candidates() {
        if (scope.isAtTable()) {
            return Stream.concat(tables(), qualifiers.isEmpty() ? schemas() : Stream.of());
        } else if (!qualifiers.isEmpty()) {
            return Stream.concat(columns(), functions());
        }
        Continuations next = cursor.continuations();
        if (next.takesType()) {
            return types();
        }
        Stream<Item> keywords = cursor.isQuoted()
                ? Stream.of()
                : next.keywords(cursor.prefix()).map(word -> new Item(word.toUpperCase(Locale.ROOT), Kind.KEYWORD, ""));
        if (next.takesExpression()) {
            return Stream.of(columns(), aliases(), variables(), keywords, functions())
                    .flatMap(items -> items);
        }
        boolean column = next.takesName() && cursor.followsColumnMarker();
        return Stream.of(column ? columns() : Stream.<Item>of(), settings(), keywords)
                .flatMap(items -> items);
    }

    Stream<Item> tables() {
        Catalog catalog = rehearsal.catalog();
        Stream<Item> stored = catalog.relations().stream()
                .filter(relation -> qualifiers.isEmpty()
                        ? catalog.find(relation.name()) == relation
                        : relation.id().schema().equals(Util.last(qualifiers)))
                .map(relation -> named(relation.name(), Kind.TABLE, relation.kind()));
        return qualifiers.isEmpty()
                ? Stream.of(
                                scope.withNames().stream().map(name -> named(name, Kind.TABLE, "WITH query")),
                                variables(),
                                stored)
                        .flatMap(items -> items)
                : stored;
    }

    Stream<Item> types() {
        return Splitter.on(',').splitToStream(TYPES).map(type -> new Item(type, Kind.KEYWORD, "type"));
    }

    Stream<Item> settings() {
        return cursor.isAtSetting()
                ? Setting.ALL.stream().map(setting -> new Item(setting.name(), Kind.KEYWORD, "setting"))
                : Stream.of();
    }

    Stream<Item> schemas() {
        return rehearsal
                .catalog()
                .all(Entry.class)
                .filter(entry -> entry.id().space() == EntryId.Space.SCHEMA)
                .map(entry -> named(entry.name(), Kind.SCHEMA, entry.kind()));
    }

    Stream<Item> aliases() {
        return scope.sources().stream()
                .filter(source -> !source.name().isEmpty() && !source.name().startsWith("@"))
                .map(source -> named(source.name(), Kind.TABLE, "in FROM"));
    }

    Stream<Item> variables() {
        return cursor.variables().stream().map(name -> new Item(name, Kind.VARIABLE, ""));
    }

    Stream<Item> columns() {
        Stream<Item> columns = scope.sources().stream()
                .filter(source -> qualifiers.isEmpty() || source.name().equals(Util.last(qualifiers)))
                .limit(qualifiers.isEmpty() ? Long.MAX_VALUE : 1)
                .flatMap(source -> rehearsal.columns(source.queries()).stream())
                .map(column -> named(column.name(), Kind.COLUMN, column.typeName()));
        return qualifiers.isEmpty()
                ? Stream.concat(columns, scope.labels().stream().map(label -> named(label, Kind.COLUMN, "alias")))
                : columns;
    }

    Stream<Item> functions() {
        Catalog catalog = rehearsal.catalog();
        List<String> schemas = qualifiers.isEmpty() ? catalog.searchPath().all() : List.of(Util.last(qualifiers));
        Stream<Item> own = catalog.all(UserFunction.class)
                .filter(function -> schemas.contains(function.id().schema()))
                .map(function -> named(
                        function.name(), Kind.FUNCTION, function.function().target()));
        return qualifiers.isEmpty()
                ? Stream.concat(own, Calls.names().stream().map(name -> new Item(name, Kind.FUNCTION, "")))
                : own;
    }

    private static Item named(String name, Kind kind, String detail) {
        return new Item(Name.spelled(name), kind, detail);
    }
}
