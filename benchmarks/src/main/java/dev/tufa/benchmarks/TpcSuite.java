package dev.tufa.benchmarks;

import dev.tufa.adapters.tpc.Workload;
import dev.tufa.benchmarks.peer.TpcData;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A race on generated TPC data. */
abstract class TpcSuite extends RaceSuite {
    private static final double WARMING_SCALE = 0.1;

    @Option(names = "--sql", paramLabel = "DIR", description = "Take the queries from this folder's .sql files.")
    @Nullable
    Path queryFolder;

    @Option(names = "--data", description = "Where generated data is kept. Default: target/data.")
    Path cache = Path.of("target", "data");

    @Option(names = "--after-wide", description = "First warm the JVM on the wide suite, for the first-run times.")
    boolean afterWide;

    abstract Workload workload(double scaleFactor);

    @Override
    public Integer call() throws IOException, SQLException {
        if (afterWide) {
            WideSuite others = new WideSuite();
            others.scale = WARMING_SCALE;
            others.noPeer = true;
            others.call();
        }
        return super.call();
    }

    @Override
    Map<String, String> queries() throws IOException {
        return queryFolder == null ? workload(scale).queries() : TpcData.queriesIn(queryFolder);
    }

    @Override
    Connection tufa() throws SQLException {
        System.err.println("Loading data from " + cache);
        return new TpcData(workload(scale), cache, threads).tufa();
    }

    @Override
    Connection duckDb() throws IOException, SQLException {
        return new TpcData(workload(scale), cache, threads).duckDb();
    }
}
