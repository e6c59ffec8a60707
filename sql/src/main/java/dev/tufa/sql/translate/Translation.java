package dev.tufa.sql.translate;

import dev.tufa.functions.Types;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import dev.tufa.spi.rel.Hints;
import dev.tufa.sql.Catalog;
import dev.tufa.sql.Limits;
import dev.tufa.sql.Name;
import dev.tufa.sql.SqlText;
import dev.tufa.sql.Statement;
import dev.tufa.sql.script.Template;
import dev.tufa.sql.tree.Select;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlWith;
import org.jspecify.annotations.Nullable;

/** The state of one statement's translation, and the way in for each query within it. */
final class Translation {
    final RelOptCluster cluster;
    final Validator validator = new Validator();
    final Nodes nodes;
    final CommonTables commonTables = new CommonTables();
    final Mistakes mistakes = new Mistakes(this);
    final Warnings warnings = new Warnings(this);
    final List<Hints.Alias> aliases = new ArrayList<>();

    /** A relation that the statement's own text names, and its run of columns in a frame. */
    record Use(List<String> name, Frame frame, int start, int end) {}

    final List<Use> uses = new ArrayList<>();

    /** A view has its own. */
    Catalog catalog;

    /** Those of the script, or of the view that is being expanded. */
    Variables variables = Variables.NONE;

    /** The WITH clause of an INSERT, UPDATE or DELETE, whose body only looks like a query. */
    @Nullable
    SqlNode written;

    /** Set while a trial translation runs. */
    @Nullable
    Probe probe;

    private final List<? extends @Nullable RelDataType> parameterTypes;
    private final SqlText ownText;
    private SqlText text;
    private int depth;
    private int outermostReference = Integer.MAX_VALUE;

    Translation(
            RelOptCluster cluster,
            Catalog catalog,
            SqlText text,
            List<? extends @Nullable RelDataType> parameterTypes) {
        this.cluster = cluster;
        this.catalog = catalog;
        this.ownText = text;
        this.text = text;
        this.parameterTypes = parameterTypes;
        this.nodes = new Nodes(cluster);
    }

    /** Translates a query that sees no other. */
    Relation root(SqlNode query) {
        return query instanceof Template template ? ViewCall.declared(this, template) : root(query, this::query);
    }

    /** Translates a tree that sees no other, leaving what follows its WITH clause to the caller. */
    Relation root(SqlNode tree, Function<SqlNode, Relation> body) {
        validator.register(tree, validator.getEmptyScope());
        return tree instanceof SqlWith with ? with(with, body) : body.apply(tree);
    }

    Relation query(SqlNode query) {
        if (query instanceof SqlWith with) {
            return with(with, this::query);
        }
        return nested(query, () -> switch (query.getKind()) {
            case SELECT -> new SelectQuery(this, (Select) query).translate();
            case VALUES -> new ValuesList(this, (SqlCall) query).translate();
            default -> SetOperations.translate(this, (SqlCall) query);
        });
    }

    private Relation with(SqlWith with, Function<SqlNode, Relation> body) {
        return nested(with, () -> {
            commonTables.define(this, with.withList);
            return body.apply(with.body);
        });
    }

    private Relation nested(SqlNode query, Supplier<Relation> translate) {
        try {
            if (++depth > Limits.DEPTH) {
                throw Limits.tooDeep();
            }
            return translate.get();
        } catch (RuntimeException e) {
            throw mistakes.at(query, e, () -> {
                if (query != written) {
                    new Recovery(this).query(query);
                }
            });
        } finally {
            depth--;
        }
    }

    /** False within SQL that the catalog holds. */
    @SuppressWarnings("ReferenceEquality")
    boolean isInOwnText() {
        return text == ownText;
    }

    int depth() {
        return depth;
    }

    /** Translates SQL that the catalog holds. An error in it has no place in the statement, so it names its owner. */
    <T> T stored(String owner, String sql, Function<SqlNode, T> translate) {
        SqlText outer = text;
        text = SqlText.of(sql);
        try {
            return translate.apply(
                    Template.is(sql) ? Template.parse(text) : ((Statement.Query) Statement.parse(text)).tree());
        } catch (TufaException e) {
            boolean named = e.reason().startsWith("in ") || e.state() == SqlState.STATEMENT_TOO_COMPLEX;
            throw new TufaException(e.state(), named ? e.reason() : "in " + owner + ": " + e.reason(), e.getCause());
        } finally {
            text = outer;
        }
    }

    Relation view(Catalog.View view, Function<SqlNode, Relation> body) {
        String owner = "view \"" + view.name() + "\"";
        Catalog outer = catalog;
        int outerUses = uses.size();
        catalog = view.scope();
        try {
            return stored(owner, view.sql(), body).renamed(owner, view.columnNames());
        } finally {
            catalog = outer;
            uses.subList(outerUses, uses.size()).clear();
        }
    }

    Name name(SqlIdentifier identifier) {
        return new Name(identifier, text);
    }

    Catalog.Relation find(SqlIdentifier identifier) {
        Name name = name(identifier);
        Catalog.Relation relation = catalog.find(name);
        if (relation == null) {
            throw name.error(SqlState.UNDEFINED_TABLE, "relation \"" + name + "\" does not exist");
        }
        return relation;
    }

    RexNode parameter(int index) {
        RelDataType type = index < parameterTypes.size() ? parameterTypes.get(index) : null;
        return new RexDynamicParam(Types.nullable(type == null ? Types.UNKNOWN : type), index);
    }

    /** Notes a reference to a column or work table of the query at the given depth. */
    void noteReferenceTo(int referencedDepth) {
        outermostReference = Math.min(outermostReference, referencedDepth);
    }

    /** A query, and the depth of the outermost query that it refers to. */
    record Tracked(Relation relation, int outermostReference) {}

    Tracked trackReferences(Supplier<Relation> translate) {
        int before = outermostReference;
        outermostReference = Integer.MAX_VALUE;
        Tracked tracked = new Tracked(translate.get(), outermostReference);
        noteReferenceTo(before);
        return tracked;
    }

    /** A key that is equal for nodes written alike. Each {@code ?} is a new parameter, so one with that is unique. */
    String spelling(SqlNode node) {
        String source = text.source(node.getParserPosition());
        return source.contains("?") ? source + node.getParserPosition() : source;
    }

    /** Runs a step, placing at the node any error that has no more exact place. */
    <T> T at(SqlNode node, Supplier<T> step) {
        catalog.checkCancelled();
        try {
            return step.get();
        } catch (TufaException e) {
            throw located(e, node);
        }
    }

    TufaException error(SqlNode node, SqlState state, String reason) {
        return located(new TufaException(state, reason), node);
    }

    TufaException located(TufaException error, SqlNode node) {
        return error.place() != null ? error : error.at(text.place(node.getParserPosition()));
    }
}
