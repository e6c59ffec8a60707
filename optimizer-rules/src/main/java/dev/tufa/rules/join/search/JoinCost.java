package dev.tufa.rules.join.search;

import org.apache.calcite.rel.core.JoinRelType;

/** What the search minimises. */
public enum JoinCost {
    /** The sum of all joins' rows, known as C<sub>out</sub>. */
    OUTPUT_ROWS {
        @Override
        double join(JoinRelType type, boolean keyed, JoinTree probe, JoinTree build, boolean buildsLeft, double rows) {
            return rows;
        }
    },

    /** The time of the joins by {@link HashCosts}, and of the grouping that their key filters do not spare. */
    HASH_JOINS {
        @Override
        double join(JoinRelType type, boolean keyed, JoinTree probe, JoinTree build, boolean buildsLeft, double rows) {
            double probes = keyed ? HashCosts.probes(type, buildsLeft, probe.rows(), build.rows(), rows) : probe.rows();
            double passing = probes < probe.rows() ? probes / probe.rows() : 1;
            double grouped = build.subset.avoidableRows + probe.subset.avoidableRows * passing;
            return HashCosts.join(keyed, probe.rows(), probes, build.rows(), rows)
                    + build.rows() * build.subset.payload * HashCosts.BUILD_COLUMN
                    + grouped * HashCosts.BUILD_ROW;
        }
    };

    /** The cost of one join that returns {@code rows}, on top of that of its inputs. */
    abstract double join(
            JoinRelType type, boolean keyed, JoinTree probe, JoinTree build, boolean buildsLeft, double rows);
}
