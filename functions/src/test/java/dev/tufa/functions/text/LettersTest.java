package dev.tufa.functions.text;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.is;

import dev.tufa.functions.regex.Regex;
import dev.tufa.functions.regex.RegexFunctions;
import org.junit.jupiter.api.Test;

/** Letters beyond ASCII, with the answers of PostgreSQL under the character type C.UTF-8. */
class LettersTest {
    @Test
    void caseMapsOneLetterToOne() {
        assertThat(Letters.upper("straße é"), is("STRAßE É"));
        assertThat(Letters.lower("ÀÉ ΟΣ"), is("àé οσ"));
        assertThat(Letters.initcap("éCOLE d'été"), is("École D'Été"));
    }

    @Test
    void patternsKnowThem() {
        assertThat(LikePattern.ilike("ÉA", LikePattern.of("é_")), is(true));
        assertThat(RegexFunctions.matchesIgnoringCase("É", Regex.of("é")), is(true));
        assertThat(RegexFunctions.matches("é", Regex.of("^\\w$")), is(true));
        assertThat(RegexFunctions.matches("€", Regex.of("[[:alpha:]]")), is(false));
    }
}
