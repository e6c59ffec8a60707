package dev.tufa.conformance.text;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.empty;

import dev.tufa.rules.rewrite.Rewriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every rewrite has a text case where it fires, one where it must not, and a line in the manual. */
class RuleCoverageTest {
    @ParameterizedTest
    @ValueSource(strings = {"fires", "skips"})
    void everyRewriteHasACase(String option) throws IOException {
        Set<String> uncovered = new TreeSet<>(Rewriter.ruleNames());
        try (Stream<Path> files = Files.list(Path.of("src/test/resources/cases/rewrites"))) {
            for (Path file : files.toList()) {
                for (Case test : Case.parse(Files.readAllLines(file))) {
                    test.rules(option).forEach(uncovered::remove);
                }
            }
        }
        assertThat("rules with no case for " + option, uncovered, empty());
    }

    @Test
    void everyRewriteIsInTheManual() throws IOException {
        String manual = Files.readString(Path.of("../docs/rewrites.md"));
        Rewriter.ruleNames().forEach(rule -> assertThat(manual, containsString("| `" + rule + "` |")));
    }
}
