package dev.tufa.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;

/**
 * Generated data of a music service, and random joins of it. Popularity follows Zipf's law and goes with the columns
 * that queries filter on. One key is text, some references are null, and no key of any kind is declared.
 */
final class MusicService {
    private static final int LISTENERS = 60_000;
    private static final int ARTISTS = 8_000;
    private static final int TRACKS = 120_000;

    private record Table(String name, String columns, int rows, IntFunction<List<Object>> row, List<String> filters) {}

    private record Edge(String from, String to, String condition) {}

    private static final List<Edge> EDGES = List.of(
            new Edge("plays", "listeners", "plays.listener = listeners.id"),
            new Edge("plays", "tracks", "plays.track = tracks.id"),
            new Edge("tracks", "artists", "tracks.artist = artists.handle"),
            new Edge("follows", "artists", "follows.artist = artists.handle"),
            new Edge("follows", "listeners", "follows.listener = listeners.id"),
            new Edge("follows", "tracks", "follows.artist = tracks.artist"),
            new Edge("reviews", "tracks", "reviews.track = tracks.id"),
            new Edge("reviews", "listeners", "reviews.listener = listeners.id"),
            new Edge("reviews", "plays", "reviews.track = plays.track"),
            new Edge("follows", "plays", "follows.listener = plays.listener"));

    private final Random random = new Random(20270102);

    /** Row {@code i} of listeners, artists and tracks is the {@code i}th most popular; ids and order hide that. */
    private final List<Table> tables = List.of(
            new Table(
                    "listeners",
                    "id INTEGER, plan VARCHAR, age INTEGER, country INTEGER",
                    LISTENERS,
                    i -> List.of(
                            id(i),
                            chance(0.1 + 0.8 * fame(i, LISTENERS)) ? "paid" : "free",
                            14 + random.nextInt(20 + (int) (45 * (1 - fame(i, LISTENERS)))),
                            zipf(80, 1.2)),
                    List.of("plan = 'paid'", "plan = 'free'", "age < 25", "age > 50", "country = 0", "country > 10")),
            new Table(
                    "artists",
                    "handle VARCHAR, genre INTEGER, debut INTEGER",
                    ARTISTS,
                    i -> List.of(
                            "a" + id(i),
                            chance(fame(i, ARTISTS)) ? zipf(4, 1) : random.nextInt(30),
                            2024 - random.nextInt(5 + (int) (50 * fame(i, ARTISTS)))),
                    List.of("genre = 0", "genre IN (5, 6, 7, 8)", "debut < 2010", "debut >= 2021", "handle LIKE '%7'")),
            new Table(
                    "tracks",
                    "id INTEGER, artist VARCHAR, seconds INTEGER, score INTEGER",
                    TRACKS,
                    i -> List.of(
                            id(i),
                            "a" + id(chance(0.5) ? (int) ((long) i * ARTISTS / TRACKS) : zipf(ARTISTS, 0.8)),
                            90 + random.nextInt(120 + (int) (400 * (1 - fame(i, TRACKS)))),
                            (int) (70 * fame(i, TRACKS)) + random.nextInt(30)),
                    List.of("seconds < 200", "seconds > 400", "score > 40", "score < 15", "seconds % 2 = 0")),
            new Table(
                    "plays",
                    "listener INTEGER, track INTEGER, day INTEGER, device INTEGER",
                    800_000,
                    i -> {
                        int listener = zipf(LISTENERS, 0.8);
                        return List.of(
                                chance(0.08) ? "" : id(listener),
                                id(zipf(TRACKS, chance(fame(listener, LISTENERS)) ? 0.6 : 1)),
                                i / 800,
                                chance(0.7) ? listener % 5 : random.nextInt(5));
                    },
                    List.of("day < 100", "day BETWEEN 500 AND 530", "device = 0", "device <> 1")),
            new Table(
                    "follows",
                    "listener INTEGER, artist VARCHAR, notify INTEGER",
                    200_000,
                    i -> {
                        int artist = zipf(ARTISTS, 1);
                        return List.of(
                                id(zipf(LISTENERS, 0.6)),
                                "a" + id(artist),
                                chance(0.7 - 0.6 * fame(artist, ARTISTS)) ? 1 : 0);
                    },
                    List.of("notify = 1", "notify = 0")),
            new Table(
                    "reviews",
                    "listener INTEGER, track INTEGER, stars INTEGER",
                    90_000,
                    i -> {
                        int track = zipf(TRACKS, 0.9);
                        return List.of(
                                id((zipf(LISTENERS, 1) + 40) % LISTENERS),
                                id(track),
                                chance(fame(track, TRACKS)) ? 5 : 1 + random.nextInt(5));
                    },
                    List.of("stars = 5", "stars <= 2", "stars = 3")));

    /** Writes schema.sql and a compressed CSV file for each table. */
    void write(Path folder) throws IOException {
        Files.write(
                folder.resolve("schema.sql"),
                tables.stream()
                        .map(table -> "CREATE TABLE %s (%s)".formatted(table.name(), table.columns()))
                        .toList());
        for (Table table : tables) {
            List<String> lines = new ArrayList<>();
            for (int i = 0; i < table.rows(); i++) {
                lines.add(table.row().apply(i).stream().map(Object::toString).collect(Collectors.joining(",")));
            }
            if (!table.name().equals("plays")) {
                Collections.shuffle(lines, random);
            }
            try (Writer out = new OutputStreamWriter(
                    new GZIPOutputStream(Files.newOutputStream(folder.resolve(table.name() + ".csv.gz"))), UTF_8)) {
                out.write(table.columns().replaceAll(" [A-Z]+| ", "") + "\n" + String.join("\n", lines) + "\n");
            }
        }
    }

    /** A count of a tree of two to five tables, each with up to two filters on different columns. */
    String randomQuery() {
        Set<String> joined = new LinkedHashSet<>(List.of(pick(tables).name()));
        List<String> conditions = new ArrayList<>();
        for (int joins = 1 + random.nextInt(4); joins > 0; joins--) {
            Edge edge = pick(EDGES.stream()
                    .filter(one -> joined.contains(one.from()) != joined.contains(one.to()))
                    .toList());
            joined.addAll(List.of(edge.from(), edge.to()));
            conditions.add(edge.condition());
        }
        for (Table table : tables) {
            Map<String, String> byColumn = new TreeMap<>();
            for (int filters = joined.contains(table.name()) ? random.nextInt(3) : 0; filters > 0; filters--) {
                String filter = pick(table.filters());
                byColumn.put(filter.substring(0, filter.indexOf(' ')), table.name() + "." + filter);
            }
            conditions.addAll(byColumn.values());
        }
        return "SELECT COUNT(*) FROM " + String.join(", ", joined) + " WHERE " + String.join(" AND ", conditions);
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private boolean chance(double probability) {
        return random.nextDouble() < probability;
    }

    /** A rank below {@code size}, rank r with a chance near that of r to the power of minus {@code exponent}. */
    private int zipf(int size, double exponent) {
        double u = random.nextDouble();
        double rank = exponent == 1
                ? Math.pow(size + 1.0, u)
                : Math.pow(u * (Math.pow(size + 1.0, 1 - exponent) - 1) + 1, 1 / (1 - exponent));
        return Math.min(size, (int) rank) - 1;
    }

    /** 1 for the first rank, falling to 0 for the last. */
    private static double fame(int rank, int size) {
        return 1 - Math.log(rank + 1.0) / Math.log(size);
    }

    private static int id(int rank) {
        return (int) (rank * 48_271L % 1_000_003);
    }
}
