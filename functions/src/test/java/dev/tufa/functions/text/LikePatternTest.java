package dev.tufa.functions.text;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.is;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class LikePatternTest {
    private static String random(Random random, List<String> alphabet) {
        return random.ints(random.nextInt(7), 0, alphabet.size())
                .mapToObj(alphabet::get)
                .collect(Collectors.joining());
    }

    @Test
    void matchesAsTheEquivalentRegularExpression() {
        Random random = new Random(1);
        for (int i = 0; i < 20_000; i++) {
            String source = random(random, List.of("a", "b", "😀", " ", "%", "%", i % 2 == 0 ? "_" : "a"));
            String text = random(random, List.of("a", "a", "b", "😀"));
            boolean expected = text.matches(source.replace("%", ".*").replace("_", "."));
            LikePattern pattern = LikePattern.of(source);
            assertThat(text + " like " + source, pattern.matches(text), is(expected));
            byte[] framed = ("a" + text + "b").getBytes(StandardCharsets.UTF_8);
            assertThat(text + " in bytes like " + source, pattern.matches(framed, 1, framed.length - 1), is(expected));
            if (LikePattern.ignoresTrailingBlanks(source)) {
                assertThat(text + " padded like " + source, pattern.matches(text + "   "), is(expected));
            }
        }
    }
}
