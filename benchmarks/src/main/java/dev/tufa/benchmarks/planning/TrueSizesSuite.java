package dev.tufa.benchmarks.planning;

import dev.tufa.benchmarks.OutsideData;
import dev.tufa.rules.join.search.Edge;
import dev.tufa.rules.join.search.JoinCost;
import dev.tufa.rules.join.search.JoinGraph;
import dev.tufa.rules.join.search.JoinSearch;
import dev.tufa.rules.join.search.JoinTree;
import dev.tufa.rules.join.search.Relation;
import dev.tufa.rules.join.search.SearchOptions;
import dev.tufa.spi.Cancellation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.calcite.util.ImmutableBitSet;
import picocli.CommandLine.Command;

/** Gives the join search each Join Order Benchmark query's graph and true sizes, and checks it by brute force. */
@Command(name = "job-true-sizes", description = "Check that the join search is optimal on JOB, given true sizes.")
public final class TrueSizesSuite implements Callable<Integer> {
    @Override
    public Integer call() throws IOException {
        Optional<Path> folder = OutsideData.workload("job");
        if (folder.isEmpty()) {
            return 0;
        }
        List<Path> files;
        try (Stream<Path> listing = Files.list(folder.get().resolve("true-cardinalities"))) {
            files = listing.sorted().toList();
        }
        int optimal = 0;
        for (Path file : files) {
            optimal += isOptimal(file) ? 1 : 0;
        }
        System.out.println(optimal + " of " + files.size() + " orders have the least sum of intermediate rows.");
        return optimal == files.size() ? 0 : 1;
    }

    /** The file has a line of counts, one of aliases, one of edges, and then each connected set and its rows. */
    private static boolean isOptimal(Path file) throws IOException {
        List<String> lines = Files.readAllLines(file);
        int relations = (int) numbers(lines.get(0))[0];
        double[] rows = new double[1 << relations];
        Arrays.fill(rows, Double.POSITIVE_INFINITY);
        lines.stream().skip(3).map(TrueSizesSuite::numbers).forEach(line -> rows[(int) line[0]] = (double) line[1]);
        JoinGraph graph =
                new JoinGraph(Collections.nCopies(relations, Relation.PLAIN), set -> rows[(int) set.toLongArray()[0]]);
        long[] ends = numbers(lines.get(2));
        for (int i = 0; i < ends.length; i += 2) {
            graph.add(new Edge(ImmutableBitSet.of((int) ends[i]), ImmutableBitSet.of((int) ends[i + 1]), true));
        }
        JoinTree tree = JoinSearch.search(
                        graph,
                        new SearchOptions(JoinCost.OUTPUT_ROWS, SearchOptions.DEFAULT_BUDGET, 0),
                        new Cancellation())
                .best();
        double found = intermediateRows(tree, rows);
        double least = bruteForce(rows);
        if (found != least) {
            System.out.println(file.getFileName() + ": " + found + " rows, where " + least + " is possible");
        }
        return found == least;
    }

    private static double intermediateRows(JoinTree tree, double[] rows) {
        return tree.isLeaf()
                ? 0
                : rows[mask(tree.relations())]
                        + intermediateRows(tree.left(), rows)
                        + intermediateRows(tree.right(), rows);
    }

    /** Tries every split of every set. It needs no edges, as a set that is not connected has infinite rows. */
    private static double bruteForce(double[] rows) {
        double[] least = new double[rows.length];
        for (int set = 1; set < rows.length; set++) {
            double inputs = Double.POSITIVE_INFINITY;
            for (int part = (set - 1) & set; part != 0 && Double.isFinite(rows[set]); part = (part - 1) & set) {
                inputs = Math.min(inputs, least[part] + least[set ^ part]);
            }
            least[set] = Integer.bitCount(set) == 1 ? 0 : inputs + rows[set];
        }
        return least[rows.length - 1];
    }

    private static int mask(ImmutableBitSet set) {
        return (int) set.toLongArray()[0];
    }

    private static long[] numbers(String line) {
        return Arrays.stream(line.trim().split(" ")).mapToLong(Long::parseLong).toArray();
    }
}
