package dev.tufa.functions.text;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.is;

import dev.tufa.functions.regex.Regex;
import dev.tufa.functions.regex.RegexFunctions;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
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
    void everyAsciiCharacterMapsAsInJava() {
        String all = IntStream.range(1, 128).mapToObj(Character::toString).collect(Collectors.joining());
        for (int start = 0; start < all.length(); start++) {
            String text = all.substring(start) + all.substring(0, start);
            assertThat(Letters.upper(text), is(text.toUpperCase(Locale.ROOT)));
            assertThat(Letters.lower(text), is(text.toLowerCase(Locale.ROOT)));
        }
    }

    @Test
    void patternsKnowThem() {
        assertThat(LikePattern.ilike("ÉA", LikePattern.of("é_")), is(true));
        assertThat(RegexFunctions.matchesIgnoringCase("É", Regex.of("é")), is(true));
        assertThat(RegexFunctions.matches("é", Regex.of("^\\w$")), is(true));
        assertThat(RegexFunctions.matches("€", Regex.of("[[:alpha:]]")), is(false));
    }
}
