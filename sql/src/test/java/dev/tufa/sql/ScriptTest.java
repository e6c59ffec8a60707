package dev.tufa.sql;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.is;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.tufa.spi.TufaException;
import dev.tufa.spi.TufaException.Place;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptTest {
    @Test
    void statementsKnowWhereTheyStart() {
        assertThat(
                Script.split("select 1; select 2;\n-- note\n  select\n3;;"),
                contains(
                        new SqlText("select 1", 1, 1), new SqlText("select 2", 1, 11), new SqlText("select\n3", 3, 3)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"';'", "E'\\';'", "\";\"", "$$;$$", "$a$ $$; $a$", "/* ; /* ; */ ; */ 1", "-- ;\n1"})
    void aSemicolonInsideQuotesOrCommentsEndsNothing(String value) {
        assertThat(Script.split("select " + value + "; end").get(0).text(), is("select " + value));
    }

    @Test
    void commentsAloneAreNoStatement() {
        assertThat(Script.split(" ; -- one\n/* two */"), is(empty()));
    }

    @Test
    void aMistakeSpoilsOnlyItsOwnStatementAndHasItsPlaceInTheFile() {
        List<SqlText> statements = Script.split("select 1;\nselect '😀', {;\nselect 3");
        assertThat(statements.get(2).text(), is("select 3"));
        TufaException error = assertThrows(TufaException.class, () -> Statement.parse(statements.get(1)));
        assertThat(error.place(), is(new Place(2, 13, "{")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "select 1;", "select 1; -- done", "select ';';\n"})
    void completeText(String text) {
        assertThat(Script.isComplete(text), is(true));
    }

    @ParameterizedTest
    @ValueSource(strings = {"select 1", "select ';", "select 1; /* open;", "select $$;", "select 1; select"})
    void unfinishedText(String text) {
        assertThat(Script.isComplete(text), is(false));
    }
}
