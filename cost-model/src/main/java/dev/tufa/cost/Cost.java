package dev.tufa.cost;

import org.apache.calcite.plan.RelOptCost;
import org.apache.calcite.plan.RelOptUtil;

/**
 * What a plan costs, in five parts, with their weighted sum. Costs compare by that sum alone, because the planner
 * needs a total order. Parts may go negative, as it also subtracts costs to get bounds.
 *
 * @param cpu nanoseconds of computing, summed over all threads
 * @param io bytes read from storage
 * @param rows rows handed from one operator to the next
 * @param memory bytes held in hash tables and buffers
 * @param network bytes sent between partitions
 * @param total the parts weighted by a {@link CostProfile}, in nanoseconds
 */
public record Cost(double cpu, double io, double rows, double memory, double network, double total)
        implements RelOptCost {
    public static final Cost ZERO = new Cost(0, 0, 0, 0, 0, 0);
    public static final Cost INFINITE = new Cost(0, 0, 0, 0, 0, Double.POSITIVE_INFINITY);

    @Override
    public double getRows() {
        return rows;
    }

    @Override
    public double getCpu() {
        return cpu;
    }

    @Override
    public double getIo() {
        return io;
    }

    @Override
    public boolean isInfinite() {
        return total == Double.POSITIVE_INFINITY;
    }

    @Override
    @SuppressWarnings("NonOverridingEquals") // RelOptCost declares this overload.
    public boolean equals(RelOptCost other) {
        return total == ((Cost) other).total;
    }

    @Override
    public boolean isEqWithEpsilon(RelOptCost other) {
        return equals(other) || Math.abs(total - ((Cost) other).total) < RelOptUtil.EPSILON;
    }

    @Override
    public boolean isLe(RelOptCost other) {
        return total <= ((Cost) other).total;
    }

    @Override
    public boolean isLt(RelOptCost other) {
        return total < ((Cost) other).total;
    }

    @Override
    public Cost plus(RelOptCost other) {
        return add((Cost) other, 1);
    }

    @Override
    public Cost minus(RelOptCost other) {
        return add((Cost) other, -1);
    }

    private Cost add(Cost other, int sign) {
        if (isInfinite() || other.isInfinite()) {
            return INFINITE;
        }
        return new Cost(
                cpu + sign * other.cpu,
                io + sign * other.io,
                rows + sign * other.rows,
                memory + sign * other.memory,
                network + sign * other.network,
                total + sign * other.total);
    }

    @Override
    public Cost multiplyBy(double factor) {
        return isInfinite()
                ? INFINITE
                : new Cost(cpu * factor, io * factor, rows * factor, memory * factor, network * factor, total * factor);
    }

    @Override
    public double divideBy(RelOptCost other) {
        return total / ((Cost) other).total;
    }
}
