package dev.tufa.adapters.jdbc.sql;

import static dev.tufa.adapters.jdbc.sql.Select.BREAK;

import dev.tufa.adapters.jdbc.sql.Dialect.Family;
import dev.tufa.adapters.jdbc.sql.Select.Column;
import dev.tufa.functions.SqlEvaluator;
import dev.tufa.spi.Evaluator;
import dev.tufa.spi.rel.ColumnScan;
import dev.tufa.spi.rel.CommonTable;
import dev.tufa.spi.remote.RemoteRequest;
import dev.tufa.spi.rex.Literals;
import dev.tufa.traits.Traits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.core.Window;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Writes one logical plan over {@link SourceTable}s as a query, merging operators into as few blocks as it can. */
public final class QueryWriter {
    private static final Evaluator EVALUATOR = new SqlEvaluator();

    private final Dialect dialect;
    private final Semantics semantics;
    private final @Nullable Function<RexNode, @Nullable Object> constants;
    private final JoinWriter joins;
    private final Names aliases = new Names();
    private final Map<Integer, String> commonNames = new HashMap<>();
    private final List<String> commonTables = new ArrayList<>();

    private QueryWriter(
            Dialect dialect,
            Semantics semantics,
            @Nullable Function<RexNode, @Nullable Object> constants,
            Predicate<Join> swaps) {
        this.dialect = dialect;
        this.semantics = semantics;
        this.constants = constants;
        joins = new JoinWriter(this, dialect, swaps);
    }

    /** The query for a plan that {@link Pushdown} accepts, with parameters in place of their values. */
    public static String describe(RelNode plan, Dialect dialect) {
        Select select = new QueryWriter(dialect, Semantics.TUFA, null, join -> false).select(plan);
        return oneLine(select.sql(select.expressions()));
    }

    /** The query for one run of a plan that {@link Pushdown} accepts. */
    public static String request(RemoteRequest request, Dialect dialect) {
        QueryWriter writer = new QueryWriter(dialect, Semantics.TUFA, request.constants(), join -> false);
        List<RelDataType> types = RelOptUtil.getFieldTypeList(request.plan().getRowType());
        Select select = writer.select(request.plan());
        for (RemoteRequest.Keys keys : request.keys()) {
            // A plain column of a grouped block is one of its keys, so it can be tested before grouping.
            if (!select.tail.isEmpty() || !select.columns.get(keys.column()).plain()) {
                select = writer.subquery(select);
            }
            Column column = select.columns.get(keys.column());
            String test = KeyLists.test(column.sql(), types.get(keys.column()), keys.values(), dialect);
            if (test != null && !column.opaque()) {
                select.where.add(test);
            }
        }
        return oneLine(select.sql(select.expressions()));
    }

    /**
     * A plan in the database's own semantics, laid out for people.
     *
     * @param swaps whether a join's left input is to be written second
     * @param outputs makes each item of the select list from its value
     */
    public static String query(
            RelNode plan, Dialect dialect, Predicate<Join> swaps, List<UnaryOperator<String>> outputs) {
        QueryWriter writer = new QueryWriter(dialect, Semantics.SOURCE, null, swaps);
        Select select = writer.select(plan);
        String with =
                writer.commonTables.isEmpty() ? "" : "WITH " + String.join("," + BREAK, writer.commonTables) + BREAK;
        List<String> items = IntStream.range(0, outputs.size())
                .mapToObj(i -> outputs.get(i).apply(select.columns.get(i).sql()))
                .toList();
        return (with + select.sql(items)).replace(BREAK, "\n");
    }

    private static String oneLine(String sql) {
        return sql.replaceAll(BREAK + " *", " ");
    }

    Select select(RelNode node) {
        if (node instanceof TableScan scan) {
            return scan(scan);
        } else if (node instanceof Filter filter) {
            return filter(filter);
        } else if (node instanceof Project project) {
            return project(project);
        } else if (node instanceof Join join) {
            return joins.write(join);
        } else if (node instanceof Aggregate aggregate) {
            return aggregate(aggregate);
        } else if (node instanceof Sort sort) {
            return sort(sort);
        } else if (node instanceof Values values) {
            return values(values);
        } else if (node instanceof Window window) {
            return window(window);
        } else if (node instanceof Union union) {
            return union(union);
        } else if (node instanceof CommonTable use) {
            return common(use.definition());
        }
        throw new Unwritable("the operator " + node.getRelTypeName().replace("Logical", ""));
    }

    ExpressionWriter over(Select select) {
        return new ExpressionWriter(dialect, semantics, constants, select.expressions());
    }

    private Select scan(TableScan scan) {
        SourceTable table = scan.getTable().unwrapOrThrow(SourceTable.class);
        String alias = dialect.name(aliases.unique(table.name(), "t"));
        List<Integer> read = scan instanceof ColumnScan chosen ? chosen.columns() : scan.identity();
        return new Select(
                table.sql() + " " + alias,
                read.stream()
                        .map(table.columns()::get)
                        .map(column -> new Column(
                                column.sql(alias, dialect),
                                column.name(),
                                true,
                                column.reading() == SourceTable.Reading.OPAQUE))
                        .toList());
    }

    /** A database may test conditions in any order and as early as it can, so one that can fail is held back. */
    private Select filter(Filter filter) {
        Select select = plain(select(filter.getInput()));
        if (canFail(filter.getCondition()) && (select.joined || select.probes || isSubquery(select))) {
            select.fallible = true;
            select = subquery(select);
        }
        List<Column> columns = select.columns;
        for (RexNode conjunct : RelOptUtil.conjunctions(filter.getCondition())) {
            boolean unsafeHint = RelOptUtil.InputFinder.bits(conjunct)
                            .anyMatch(column -> columns.get(column).opaque())
                    && new Pushdown(dialect).approximates(conjunct);
            String sql = over(select).conjunct(conjunct);
            if (canFail(conjunct) && !select.where.isEmpty()) {
                select.where.add("CASE WHEN " + String.join(" AND ", select.where) + " THEN " + sql + " END");
            } else if (!unsafeHint) {
                select.where.add(sql);
            }
        }
        return select;
    }

    private static boolean isSubquery(Select select) {
        return select.from.startsWith("(");
    }

    private boolean canFail(RexNode expression) {
        return semantics == Semantics.TUFA
                && EVALUATOR.canFailAnywhere(expression)
                && !RelOptUtil.InputFinder.bits(expression).isEmpty();
    }

    private Select project(Project project) {
        Select select = select(project.getInput());
        // A sorted block keeps its order only while it stays the outermost one.
        boolean chooses = project.getProjects().stream().allMatch(RexInputRef.class::isInstance);
        boolean keepsOrder = !select.tail.isEmpty() && semantics == Semantics.SOURCE;
        if (!keepsOrder && (select.isScalar() ? !keepsCalls(project) : !chooses && !select.isPlain())) {
            select = subquery(select);
        }
        List<Column> columns = new ArrayList<>();
        for (RexNode expression : project.getProjects()) {
            String name = project.getRowType().getFieldNames().get(columns.size());
            columns.add(
                    expression instanceof RexInputRef column
                            ? select.columns.get(column.getIndex())
                            : Column.computed(over(select).operand(expression), name));
            select.fallible |= canFail(expression);
        }
        select.columns = columns;
        return select;
    }

    /** An aggregate without keys stays one only while its select list holds a call. */
    private static boolean keepsCalls(Project project) {
        return !project.getProjects().isEmpty()
                && project.getProjects().stream().allMatch(RexInputRef.class::isInstance);
    }

    private Select aggregate(Aggregate aggregate) {
        Select input = select(aggregate.getInput());
        boolean mergeable = input.isOpen()
                && aggregate
                        .getGroupSet()
                        .allMatch(key -> input.columns.get(key).plain());
        Select select = mergeable ? input : subquery(input);
        AggregateWriter calls = new AggregateWriter(
                over(select), RelOptUtil.getFieldTypeList(aggregate.getInput().getRowType()));
        List<Column> columns = new ArrayList<>();
        aggregate.getGroupSet().forEachInt(key -> columns.add(select.columns.get(key)));
        select.groupBy = columns.stream().map(Column::sql).toList();
        for (AggregateCall call : aggregate.getAggCallList()) {
            columns.add(Column.computed(calls.write(call), call.getAggregation().getName()));
        }
        select.columns = columns.isEmpty() ? List.of(Column.computed("count(*)", "count")) : columns;
        return select;
    }

    private Select sort(Sort sort) {
        Select input = select(sort.getInput());
        // A constant in ORDER BY would be taken for a position.
        boolean mergeable = input.tail.isEmpty()
                && !input.isScalar()
                && (sort.getInput() instanceof Aggregate
                        || sort.getCollation().getKeys().stream()
                                .allMatch(key -> input.columns.get(key).plain()));
        Select select = mergeable ? input : subquery(input);
        ExpressionWriter writer = over(select);
        if (!sort.getSortExps().isEmpty()) {
            select.tail.add("ORDER BY " + order(sort.getCollation(), sort.getRowType(), writer));
        }
        if (sort.fetch != null) {
            select.tail.add("LIMIT " + writer.comparand(sort.fetch));
        }
        if (sort.offset != null) {
            select.tail.add("OFFSET " + writer.comparand(sort.offset));
        }
        return select;
    }

    private Select values(Values values) {
        List<RelDataType> types = RelOptUtil.getFieldTypeList(values.getRowType());
        List<String> rows = new ArrayList<>();
        // A row of nulls stands in for none, as VALUES cannot be empty; a first column, for a row with no columns.
        for (int row = 0; row < Math.max(1, values.getTuples().size()); row++) {
            StringJoiner items = new StringJoiner(", ", "(", ")").setEmptyValue("(1)");
            for (int i = 0; i < types.size(); i++) {
                RexLiteral item = Values.isEmpty(values)
                        ? null
                        : values.getTuples().get(row).get(i);
                items.add(dialect.literal(item == null ? null : Literals.value(item), types.get(i)));
            }
            rows.add(items.toString());
        }
        List<String> names = columnNames(values.getRowType().getFieldNames());
        Select select = item("(VALUES " + String.join(", ", rows) + ")", "v", names);
        select.from += names.isEmpty()
                ? ""
                : " (" + String.join(", ", names.stream().map(dialect::name).toList()) + ")";
        if (Values.isEmpty(values)) {
            select.where.add("false");
        }
        return select;
    }

    private Select window(Window window) {
        Select select = plain(select(window.getInput()));
        List<Column> columns = new ArrayList<>(select.columns);
        for (Window.Group group : window.groups) {
            ExpressionWriter input = over(select);
            columns.addAll(WindowWriter.calls(group, input, order(group.orderKeys, window.getRowType(), input)));
        }
        select.columns = columns;
        return subquery(select);
    }

    private String order(RelCollation keys, RelDataType row, ExpressionWriter input) {
        List<String> items = new ArrayList<>();
        for (RelFieldCollation key : keys.getFieldCollations()) {
            RelDataType type = row.getFieldList().get(key.getFieldIndex()).getType();
            items.add(input.ordered(input.columns().get(key.getFieldIndex()), type) + direction(key, type));
        }
        return String.join(", ", items);
    }

    /** Tufa's default for nulls is PostgreSQL's, but not DuckDB's. */
    private String direction(RelFieldCollation key, RelDataType type) {
        boolean descending = key.getDirection().isDescending();
        boolean first = Traits.nullsFirst(key);
        boolean implied = first == descending && (dialect.is(Family.POSTGRESQL) || semantics == Semantics.SOURCE);
        return (descending ? " DESC" : "")
                + (implied || !type.isNullable() ? "" : first ? " NULLS FIRST" : " NULLS LAST");
    }

    private Select union(Union union) {
        List<String> names = columnNames(union.getRowType().getFieldNames());
        List<String> branches = new ArrayList<>();
        for (RelNode input : union.getInputs()) {
            branches.add(Select.nested(named(fenced(select(input)), names)));
        }
        return item(Select.nested(String.join(BREAK + "UNION ALL" + BREAK, branches)), "u", names);
    }

    private Select common(CommonTable.Definition definition) {
        List<String> names = columnNames(definition.body().getRowType().getFieldNames());
        String name = commonNames.get(definition.id());
        if (name == null) {
            String body = named(select(definition.body()), names);
            name = dialect.name(aliases.unique(definition.name(), "shared"));
            commonNames.put(definition.id(), name);
            commonTables.add(name + " AS MATERIALIZED " + Select.nested(body));
        }
        return item(name, definition.name(), names);
    }

    private Select plain(Select select) {
        return select.isPlain() ? select : subquery(select);
    }

    /** A new block that reads another. */
    Select subquery(Select inner) {
        List<String> names =
                columnNames(inner.columns.stream().map(Column::name).toList());
        Select outer = item(Select.nested(named(fenced(inner), names)), "q", names);
        List<Column> references = outer.columns;
        outer.columns = IntStream.range(0, names.size())
                .mapToObj(i -> new Column(
                        references.get(i).sql(),
                        names.get(i),
                        true,
                        inner.columns.get(i).opaque()))
                .toList();
        return outer;
    }

    /** PostgreSQL neither merges a subquery that has an OFFSET nor moves conditions into it. */
    private Select fenced(Select select) {
        if (select.fallible && select.tail.isEmpty() && dialect.is(Family.POSTGRESQL)) {
            select.tail.add("OFFSET 0");
        }
        return select;
    }

    private Select item(String sql, String wish, List<String> names) {
        String alias = dialect.name(aliases.unique(wish, "q"));
        return new Select(
                sql + " " + alias,
                names.stream()
                        .map(name -> new Column(alias + "." + dialect.name(name), name, true, false))
                        .toList());
    }

    private static List<String> columnNames(List<String> wishes) {
        Names names = new Names();
        return wishes.stream()
                .map(wish -> names.unique(wish.replace("$", ""), "c"))
                .toList();
    }

    private String named(Select select, List<String> names) {
        List<String> items = new ArrayList<>();
        for (int i = 0; i < select.columns.size(); i++) {
            Column column = select.columns.get(i);
            String name = dialect.name(i < names.size() ? names.get(i) : "c");
            items.add(
                    column.plain() && column.sql().endsWith("." + name) ? column.sql() : column.sql() + " AS " + name);
        }
        return select.sql(items);
    }
}
