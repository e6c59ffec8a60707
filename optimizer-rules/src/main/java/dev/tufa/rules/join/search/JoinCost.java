package dev.tufa.rules.join.search;

import org.apache.calcite.rel.core.JoinRelType;

/** What the search minimises. */
public enum JoinCost {
    /** The sum of all joins' rows, known as C<sub>out</sub>. */
    OUTPUT_ROWS {
        @Override
        double leaf(Relation relation) {
            return 0;
        }

        @Override
        double join(JoinRelType type, boolean keyed, JoinTree probe, JoinTree build, boolean buildsLeft, double rows) {
            return rows;
        }
    },

    /** The time of the joins by {@link HashCosts}, less that of the grouping that their key filters spare. */
    HASH_JOINS {
        @Override
        double leaf(Relation relation) {
            return relation.avoidableRows() * HashCosts.BUILD_ROW;
        }

        @Override
        double join(JoinRelType type, boolean keyed, JoinTree probe, JoinTree build, boolean buildsLeft, double rows) {
            double probes = keyed ? HashCosts.probes(type, buildsLeft, probe.rows(), build.rows(), rows) : probe.rows();
            double spared = probe.isLeaf() && probes < probe.rows() ? probe.cost() * (1 - probes / probe.rows()) : 0;
            return HashCosts.join(keyed, probe.rows(), probes, build.rows(), rows)
                    + build.rows() * build.subset.payload() * HashCosts.BUILD_COLUMN
                    - spared;
        }
    };

    abstract double leaf(Relation relation);

    /** The cost of one join that returns {@code rows}, on top of that of its inputs. */
    abstract double join(
            JoinRelType type, boolean keyed, JoinTree probe, JoinTree build, boolean buildsLeft, double rows);
}
