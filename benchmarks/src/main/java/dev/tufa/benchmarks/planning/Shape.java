package dev.tufa.benchmarks.planning;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A generated join of tables t0, t1 and so on, in which each table is tied to an earlier one. */
enum Shape {
    CHAIN {
        @Override
        String condition(int table, Random random) {
            return "t%d.c0 = t%d.id".formatted(table - 1, table);
        }
    },
    /** Each edge has its own column of the hub, so that no edge implies another. */
    STAR {
        @Override
        String condition(int table, Random random) {
            return "t0.c%d = t%d.id".formatted(table - 1, table);
        }
    },
    /** All tables join on one key, which implies an edge between every two. */
    CLIQUE {
        @Override
        String condition(int table, Random random) {
            return "t%d.id = t%d.id".formatted(table - 1, table);
        }
    },
    TREE {
        @Override
        String condition(int table, Random random) {
            return "t%d.id = t%d.c0".formatted(random.nextInt(table), table);
        }
    };

    /** The columns besides {@code id}: enough for the largest star. */
    private static final int COLUMNS = 17;

    private static final int MAX_ROWS = 300;

    abstract String condition(int table, Random random);

    /** Statements that create a table and fill it, the same for every engine. */
    static List<String> definition(int table) {
        int columns = table == 0 ? COLUMNS : 2;
        int rows = 10 + new Random(31L * table * table).nextInt(MAX_ROWS);
        return List.of(
                "CREATE TABLE t%d (id INTEGER PRIMARY KEY, %s)".formatted(table, list(columns, "c%d INTEGER")),
                "INSERT INTO t%d SELECT i, %s FROM generate_series(1, %d) AS g(i)"
                        .formatted(table, list(columns, "i %% (20 + %d)"), rows));
    }

    private static String list(int count, String pattern) {
        return IntStream.range(0, count).mapToObj(pattern::formatted).collect(Collectors.joining(", "));
    }

    /** Every fifth table is filtered. */
    String query(int tables, boolean joinSyntax, long seed) {
        Random random = new Random(seed);
        StringBuilder from = new StringBuilder("t0");
        List<String> where = new ArrayList<>(List.of("t0.c1 < 15"));
        for (int table = 1; table < tables; table++) {
            String condition = condition(table, random);
            if (joinSyntax) {
                from.append(" JOIN t").append(table).append(" ON ").append(condition);
            } else {
                from.append(", t").append(table);
                where.add(condition);
            }
            if (table % 5 == 0) {
                where.add("t%d.c1 < %d".formatted(table, 5 + random.nextInt(10)));
            }
        }
        return "SELECT t0.id, t%d.c1 FROM %s WHERE %s".formatted(tables - 1, from, String.join(" AND ", where));
    }
}
