package dev.tufa.engine;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import dev.tufa.engine.Diagnostic.Severity;
import dev.tufa.spi.Cancellation;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import dev.tufa.spi.TufaException.Place;
import dev.tufa.spi.data.WellFormed;
import dev.tufa.sql.Script;
import dev.tufa.sql.Sources;
import dev.tufa.sql.SqlText;
import dev.tufa.sql.Statement;
import dev.tufa.sql.assist.Lines;
import dev.tufa.sql.assist.Pieces;
import dev.tufa.sql.assist.Unknowns;
import dev.tufa.sql.assist.Words;
import dev.tufa.sql.script.Program;
import dev.tufa.sql.script.Step;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** Finds the errors and warnings of a text without running it. */
public final class Checker {
    /** Checking stops after the statement that brings the errors to this many. */
    private static final int MOST_ERRORS = 1000;

    /** A suggestion reads its whole statement, so they end once this many characters have been read for them. */
    private static final long MOST_SEARCHED = 2_000_000;

    /** The classes of SQLSTATE that compiling gives. */
    private static final Set<String> COMPILE_CLASSES = Set.of("0A", "22", "3F", "42");

    private static final Comparator<Diagnostic> TEXT_ORDER =
            Comparator.comparingInt(Diagnostic::line).thenComparingInt(Diagnostic::column);

    private final Rehearsal rehearsal;
    private final Cancellation cancellation;
    private final SqlText text;
    private final boolean oneScript;
    private final Lines lines;
    private final Unknowns unknowns = new Unknowns();
    private final Set<Diagnostic> found = new LinkedHashSet<>();
    private int errors;
    private long searched;

    private Checker(Connection connection, SqlText text, boolean oneScript, Cancellation cancellation) {
        this.oneScript = oneScript;
        this.cancellation = cancellation;
        this.text = text;
        rehearsal = new Rehearsal(connection, cancellation);
        lines = new Lines(text);
    }

    /** In the order of the text. Nothing is run, written or attached, and the connection stays as it is. */
    public static List<Diagnostic> check(Connection connection, String text) {
        Cancellation cancellation = connection.cancellation(Duration.ZERO);
        return LargeStack.call(cancellation, () -> {
            Checker checker = new Checker(connection, SqlText.of(WellFormed.mended(text)), false, cancellation);
            int half = WellFormed.nextHalf(text, 0);
            if (half >= 0) {
                checker.reportHalfPair(half);
            } else {
                checker.checkAll(Pieces.of(text));
            }
            return checker.found.stream().sorted(TEXT_ORDER).toList();
        });
    }

    /**
     * After a text has failed: that error, then the others of its statement and of those that were not reached. The
     * list is empty if the statement compiled, and failed only when it ran.
     */
    public static List<Diagnostic> explain(Connection connection, String text, TufaException failure) {
        return explain(connection, text, false, failure);
    }

    /** @param oneScript whether the text was run by {@link Connection#script} */
    public static List<Diagnostic> explain(
            Connection connection, String text, boolean oneScript, TufaException failure) {
        Place place = failure.place();
        if (place == null || !COMPILE_CLASSES.contains(failure.state().code().substring(0, 2))) {
            return List.of();
        }
        Cancellation cancellation = connection.cancellation(Duration.ZERO);
        try {
            return LargeStack.call(
                    cancellation,
                    () -> new Checker(connection, SqlText.of(text), oneScript, cancellation).explain(failure, place));
        } catch (TufaException timedOut) {
            return List.of();
        }
    }

    private List<Diagnostic> explain(TufaException failure, Place place) {
        List<SqlText> statements = oneScript ? List.of(text) : Script.split(text.text());
        int failed = 0;
        while (failed + 1 < statements.size() && startsBy(statements.get(failed + 1), place)) {
            // Its transaction may have been rolled back since.
            unknowns.addDefinedBy(statements.get(failed++));
        }
        checkAll(statements.subList(failed, Math.min(failed + 1, statements.size())));
        List<Diagnostic> all = new ArrayList<>(found.stream()
                .filter(error ->
                        error.state() == failure.state() && error.message().equals(failure.reason()))
                .limit(1)
                .toList());
        if (!all.isEmpty()) {
            checkAll(statements.subList(failed + 1, statements.size()));
            found.remove(all.get(0));
            found.stream().filter(Diagnostic::isError).sorted(TEXT_ORDER).forEach(all::add);
        }
        return all;
    }

    private static boolean startsBy(SqlText statement, Place place) {
        return statement.line() < place.line()
                || (statement.line() == place.line() && statement.column() <= place.column());
    }

    private void checkAll(List<SqlText> pieces) {
        for (int i = 0; i < pieces.size() && errors < MOST_ERRORS; i++) {
            check(pieces.get(i));
        }
    }

    private void check(SqlText piece) {
        boolean parameters = false;
        try {
            Statement statement = oneScript ? Program.parse(piece) : Pieces.parse(piece);
            parameters = statement.parameterCount() > 0;
            if (statement instanceof Sources.Attach || statement instanceof Statement.CopyTo) {
                unknowns.addDefinedBy(piece);
            }
            Supplier<Words> words = Suppliers.memoize(() -> new Words(piece.text()));
            Supplier<Lines> pieceLines = Suppliers.memoize(() -> new Lines(piece));
            rehearsal.rehearse(statement, mistake -> reportInScript(mistake, piece, words.get(), pieceLines.get()));
        } catch (RuntimeException | StackOverflowError e) {
            cancellation.check();
            for (Throwable each : Lists.asList(e, e.getSuppressed())) {
                TufaException error = Errors.explain(each);
                // As in "? + ?", which the types of the values will settle.
                if (!(parameters && error.state() == SqlState.AMBIGUOUS_FUNCTION)) {
                    report(error, piece, List.of());
                }
            }
            unknowns.addDefinedBy(piece);
        }
        for (Warning warning : rehearsal.takeWarnings()) {
            Place place = warning.place() != null ? warning.place() : Step.place(piece);
            add(Severity.WARNING, warning.state(), warning.reason(), new Suggestions.Marked(place, null));
        }
    }

    /** Such a text is refused as a whole, so this is its only error. */
    private void reportHalfPair(int offset) {
        TufaException error = WellFormed.refusal();
        SqlText half = text.slice(offset, offset + 1);
        Place place = new Place(half.line(), half.column(), half.text());
        add(Severity.ERROR, error.state(), error.reason(), new Suggestions.Marked(place, null));
    }

    private void reportInScript(TufaException mistake, SqlText script, Words words, Lines scriptLines) {
        cancellation.check();
        if (errors < MOST_ERRORS) {
            int offset = scriptLines.offset(mistake.place() != null ? mistake.place() : Step.place(script));
            SqlText statement = Pieces.around(script, words, offset);
            report(
                    mistake,
                    statement,
                    mistake.state() == SqlState.UNDEFINED_PARAMETER ? words.variablesBefore(offset) : List.of());
            unknowns.addDefinedBy(statement);
        }
    }

    private void report(TufaException error, SqlText statement, List<String> variables) {
        Place place = error.place() != null ? error.place() : Step.place(statement);
        if (!unknowns.explain(error.state(), place, statement)) {
            errors++;
            searched += statement.text().length();
            Suggestions.Marked marked = searched > MOST_SEARCHED
                    ? new Suggestions.Marked(place, null)
                    : new Suggestions(rehearsal, statement, place, variables).forError(error);
            add(Severity.ERROR, error.state(), error.reason(), marked);
        }
    }

    private void add(Severity severity, SqlState state, String message, Suggestions.Marked marked) {
        Place place = marked.place();
        found.add(new Diagnostic(
                severity,
                state,
                place.line(),
                place.column(),
                lines.length(place),
                message,
                marked.suggestion(),
                lines.excerpt(place)));
    }
}
