package dev.tufa.benchmarks;

import java.nio.file.Path;
import java.util.Optional;

/** Finds the workloads that are not part of this project, through the variable {@code TUFA_SUITES}. */
public final class OutsideData {
    private OutsideData() {}

    /** The workload's folder. If there is none, this reports that the workload is skipped. */
    public static Optional<Path> workload(String name) {
        String suites = System.getenv("TUFA_SUITES");
        if (suites == null) {
            System.out.println("Skipped " + name + ": TUFA_SUITES is not set.");
            return Optional.empty();
        }
        return Optional.of(Path.of(suites, "workloads", name));
    }
}
