package dev.tufa.functions.regex;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.is;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import org.junit.jupiter.api.Test;

class RegexTest {
    private static final String EXPLOSIVE = "^(.*a){25}b";

    @Test
    void endlessBacktrackingGivesWayToTheLinearMatcher() {
        assertThat(Regex.of(EXPLOSIVE).isIn("a".repeat(200)), is(false));
        assertThat(Regex.of(EXPLOSIVE + "|a$").isIn("a".repeat(200)), is(true));
    }

    @Test
    void endlessBacktrackingWithABackReferenceIsRefused() {
        TufaException refusal = assertThrows(
                TufaException.class, () -> Regex.of(EXPLOSIVE + "\\1").isIn("a".repeat(200)));
        assertThat(refusal.state(), is(SqlState.INVALID_REGULAR_EXPRESSION));
    }
}
