package dev.tufa.engine;

import dev.tufa.adapters.files.FileSource;
import dev.tufa.enforcers.Target;
import dev.tufa.engine.BoundView.Binding;
import dev.tufa.engine.system.SystemFunctions;
import dev.tufa.engine.system.SystemRows;
import dev.tufa.engine.system.SystemTables;
import dev.tufa.functions.Types;
import dev.tufa.functions.jvm.JavaAccess;
import dev.tufa.functions.jvm.JavaFunction;
import dev.tufa.spi.Cancellation;
import dev.tufa.spi.TufaException;
import dev.tufa.sql.Name;
import dev.tufa.sql.translate.SqlCompiler;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.schema.Table;
import org.jspecify.annotations.Nullable;

/** Shows the SQL compiler a catalog, and remembers what it asked for. */
public final class Lookup implements dev.tufa.sql.Catalog {
    final Connection connection;
    final Cancellation cancellation;
    private final Catalog catalog;

    /** Those of the view whose text is being compiled, if any. */
    private final List<Binding> bindings;

    private final Map<List<String>, Entry> named = new HashMap<>();
    private final Findings findings;

    /** What the lookups of one statement share. */
    private static final class Findings {
        final Set<EntryId> used = new HashSet<>();
        final Map<Object, Optional<Relation>> resolved = new HashMap<>();
        final Map<String, Table> files = new HashMap<>();
        final List<BooleanSupplier> conditions = new ArrayList<>();
        boolean onSmallStack;

        @Nullable
        SystemRows systemRows;
    }

    Lookup(Connection connection, Catalog catalog, Cancellation cancellation) {
        this(connection, catalog, cancellation, List.of(), new Findings());
    }

    private Lookup(
            Connection connection,
            Catalog catalog,
            Cancellation cancellation,
            List<Binding> bindings,
            Findings findings) {
        this.connection = connection;
        this.catalog = catalog;
        this.cancellation = cancellation;
        this.bindings = bindings;
        this.findings = findings;
    }

    /** From now on, meeting stored SQL that may nest deeply throws {@link LargeStack.Needed}. */
    Lookup onSmallStack() {
        findings.onSmallStack = true;
        return this;
    }

    /** For the text of a view. */
    Lookup inside(List<Binding> viewBindings) {
        if (findings.onSmallStack) {
            throw new LargeStack.Needed();
        }
        return new Lookup(connection, catalog, cancellation, viewBindings, findings);
    }

    /** @param parameterTypes null where the compiler is to infer one */
    SqlCompiler compiler(List<@Nullable RelDataType> parameterTypes) {
        return compiler(newCluster(), parameterTypes);
    }

    SqlCompiler compiler(RelOptCluster cluster, List<@Nullable RelDataType> parameterTypes) {
        return new SqlCompiler(cluster, this, parameterTypes);
    }

    static RelOptCluster newCluster() {
        return RelOptCluster.create(new HepPlanner(HepProgram.builder().build()), Types.REX);
    }

    @Override
    public void checkCancelled() {
        cancellation.check();
    }

    @Override
    public @Nullable Relation find(Name name) {
        List<String> written = name.identifier().names;
        for (Binding binding : bindings) {
            if (binding.written().equals(written)) {
                dev.tufa.engine.Relation bound = (dev.tufa.engine.Relation) catalog.get(binding.relation());
                return binding.asBound(bound, resolve(bound));
            }
        }
        if (mountOf(name) instanceof Mount mount) {
            note(written, mount);
            return findings.resolved
                    .computeIfAbsent(written, key -> Optional.ofNullable(mount.resolve(name, this)))
                    .orElse(null);
        }
        dev.tufa.engine.Relation found = catalog.find(name);
        if (found == null) {
            String sql = SystemTables.sql(written, this::systemRows);
            return sql == null ? null : new View(name.simple(), sql, List.of(), inside(List.of()));
        }
        note(written, found);
        return resolve(found);
    }

    private @Nullable Entry mountOf(Name name) {
        return name.qualifiers().isEmpty()
                ? null
                : catalog.find(EntryId.ofSchema(name.qualifiers().get(0)));
    }

    private void note(List<String> written, Entry entry) {
        named.put(written, entry);
        noteUse(entry);
    }

    void noteUse(Entry entry) {
        findings.used.add(entry.id());
    }

    private Relation resolve(dev.tufa.engine.Relation relation) {
        findings.used.add(relation.id());
        return findings.resolved
                .computeIfAbsent(
                        relation.id(),
                        id -> Optional.of(connection.reading.apply(
                                relation.id(), connection.caches.resolve(relation, catalog, this))))
                .orElseThrow();
    }

    @Override
    public Target target(Name name) {
        dev.tufa.engine.Relation.Table table = catalog.table(name);
        if (findings.onSmallStack && !table.rules().defaults().values().stream().allMatch(LargeStack::isShallow)) {
            throw new LargeStack.Needed();
        }
        Table withRowIds = new Table(table.id().toString(), table.data().withRowIds(), Map.of());
        return new Target(
                (Table) resolve(table),
                ((Table) connection.reading.apply(table.id(), withRowIds)).data(),
                table.keyColumns(),
                table.alwaysGenerated());
    }

    @Override
    public Table file(String path) {
        return findings.files.computeIfAbsent(
                path, location -> new Table(location, ExternalTable.open(FileSource.at(location), this), Map.of()));
    }

    @Override
    public @Nullable JavaFunction function(Name name) {
        if (!(catalog.find(EntryId.Space.FUNCTION, name) instanceof UserFunction found)) {
            return null;
        }
        note(List.of(name + "()"), found);
        return found.function();
    }

    @Override
    public @Nullable RexNode systemFunction(String name, List<RexNode> arguments) {
        return new SystemFunctions(
                        catalog,
                        this::systemRows,
                        setting -> watchedSettings().show(Setting.named(setting, TufaException::new)))
                .call(name, arguments);
    }

    private SystemRows systemRows() {
        if (findings.systemRows == null) {
            Settings settings = watchedSettings();
            Map<String, String> shown = new TreeMap<>(Map.of("default_transaction_isolation", "repeatable read"));
            Setting.ALL.forEach(setting -> shown.put(setting.name(), settings.show(setting)));
            findings.systemRows = new SystemRows(catalog, shown);
        }
        return findings.systemRows;
    }

    private Settings watchedSettings() {
        Settings settings = connection.transactions.settings();
        validWhile(() -> connection.transactions.settings() == settings);
        return settings;
    }

    @Override
    public JavaAccess javaAccess() {
        return connection.javaAccess;
    }

    /** A prepared statement tests this before each run, and is compiled again once it is false. */
    void validWhile(BooleanSupplier condition) {
        findings.conditions.add(condition);
    }

    List<BooleanSupplier> conditions() {
        return List.copyOf(findings.conditions);
    }

    /** What each name in the statement's own text means. */
    Map<List<String>, Entry> named() {
        return Map.copyOf(named);
    }

    /** Through views too. */
    Set<EntryId> used() {
        return Set.copyOf(findings.used);
    }
}
