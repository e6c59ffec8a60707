package dev.tufa.adapters.jdbc.optimize;

import dev.tufa.metadata.Estimator;
import java.sql.SQLException;
import java.sql.Statement;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.TableScan;

/** A database that is to run Tufa's SQL: how it is held to a join order, and what it stands to gain. */
enum Host {
    POSTGRESQL("join_collapse_limit", "1") {
        /** What PostgreSQL's units charge for a row that a join yields and the next operator takes. */
        private static final double JOINED_ROW = 0.02;

        /** PostgreSQL charges each run of a subplan for reading the disk, though most find their pages in memory. */
        private static final double SUBPLAN_OVERCHARGE = 2;

        /** Its own costs know its indexes and subplans. They are corrected by the joined rows that it does not foresee. */
        @Override
        double gain(Statement statement, String original, String optimized, Plans plans) throws SQLException {
            // A parallel plan would show only one worker's share.
            statement.execute("SET LOCAL max_parallel_workers_per_gather = 0");
            HostPlan before = HostPlan.of(statement, original);
            double gain = gain(statement, before, optimized, plans);
            if (before.hasSubplan()) {
                return gain;
            }
            // Its charge for spilling is a cliff, and its guess of a plan's groups may fall on either side.
            statement.execute("SET LOCAL work_mem = '1GB'; SET LOCAL join_collapse_limit TO DEFAULT");
            return Math.min(gain, gain(statement, HostPlan.of(statement, original), optimized, plans));
        }

        private double gain(Statement statement, HostPlan before, String optimized, Plans plans) throws SQLException {
            statement.execute(hold().replace("SET", "SET LOCAL"));
            HostPlan after = HostPlan.of(statement, optimized);
            double doubt = before.hasSubplan() && !after.hasSubplan() ? SUBPLAN_OVERCHARGE : 1;
            return corrected(before, JoinedRows.of(before, plans))
                    / doubt
                    / corrected(after, JoinedRows.of(plans.best(), plans.estimator()));
        }

        private double corrected(HostPlan plan, double joinedRows) {
            return 1 + plan.cost() + JOINED_ROW * Math.max(0, joinedRows - plan.joinedRows());
        }
    },

    DUCKDB("disabled_optimizers", "'join_order,build_side_probe_side'") {
        // Nanoseconds.
        private static final double OPERATOR = 300_000;
        private static final double SCANNED_ROW = 3;
        private static final double JOIN_INPUT_ROW = 5;
        private static final double JOINED_ROW = 3;
        private static final double GROUPED_ROW = 15;
        private static final double GROUP = 50;

        /** It unnests and pushes filters by itself, so only joins and the aggregates among them can differ. */
        @Override
        double gain(Statement statement, String original, String optimized, Plans plans) throws SQLException {
            Estimator estimator = plans.estimator();
            double surplus =
                    JoinedRows.of(HostPlan.of(statement, original), plans) - JoinedRows.of(plans.ordered(), estimator);
            return (work(plans.ordered(), estimator) + surplus * (JOINED_ROW + JOIN_INPUT_ROW))
                    / work(plans.best(), estimator);
        }

        private double work(RelNode plan, Estimator estimator) {
            double work = OPERATOR;
            for (RelNode node : PlanWalk.nodes(plan)) {
                double rows = estimator.rows(node);
                double input =
                        node.getInputs().stream().mapToDouble(estimator::rows).sum();
                if (node instanceof TableScan) {
                    work += rows * SCANNED_ROW;
                } else if (node instanceof Join) {
                    work += OPERATOR + input * JOIN_INPUT_ROW + rows * JOINED_ROW;
                } else if (node instanceof Aggregate aggregate && aggregate.getGroupCount() > 0) {
                    work += OPERATOR + input * GROUPED_ROW + rows * GROUP;
                }
            }
            return work;
        }
    };

    private final String setting;
    private final String value;

    Host(String setting, String value) {
        this.setting = setting;
        this.value = value;
    }

    /** The statement after which joins run as they are written. */
    String hold() {
        return "SET " + setting + " = " + value;
    }

    String release() {
        return "RESET " + setting;
    }

    /** How many times less work the optimized query is expected to take. Neither query is run. */
    abstract double gain(Statement statement, String original, String optimized, Plans plans) throws SQLException;
}
