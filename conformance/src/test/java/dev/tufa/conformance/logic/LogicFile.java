package dev.tufa.conformance.logic;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** A file of SQLite's sqllogictest corpus whose statements all come before its queries, as PostgreSQL would read it. */
record LogicFile(String name, List<String> statements, List<LogicQuery> queries) {
    private static final Pattern BLANK_LINES = Pattern.compile("\\r?\\n(\\r?\\n)+");

    static LogicFile read(String name) throws IOException {
        LogicFile file = new LogicFile(name, new ArrayList<>(), new ArrayList<>());
        BLANK_LINES
                .splitAsStream(Resources.toString(Resources.getResource(name), UTF_8))
                .forEach(record -> file.add(
                        record.lines().filter(line -> !line.startsWith("#")).toList()));
        return file;
    }

    private void add(List<String> lines) {
        if (lines.isEmpty()) {
            return;
        }
        List<String> words = List.of(lines.get(0).split(" "));
        List<String> rest = lines.subList(1, lines.size());
        switch (words.get(0)) {
            case "skipif", "onlyif" -> {
                if (words.get(1).equals("postgresql") == words.get(0).equals("onlyif")) {
                    add(rest);
                }
            }
            case "statement" -> statements.add(String.join("\n", rest));
            case "query" -> {
                int divider = rest.contains("----") ? rest.indexOf("----") : rest.size();
                queries.add(new LogicQuery(
                        String.join("\n", rest.subList(0, divider)),
                        words.get(1),
                        words.get(2),
                        rest.subList(Math.min(divider + 1, rest.size()), rest.size())));
            }
            case "hash-threshold" -> {}
            default -> throw new IllegalArgumentException(name + " has an unknown record: " + lines.get(0));
        }
    }
}
