package dev.tufa.cost;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.closeTo;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.lessThan;
import static org.hamcrest.Matchers.sameInstance;

import org.junit.jupiter.api.Test;

class CostModelTest {
    private static final Size SMALL = new Size(1_000, 16);
    private static final Size LARGE = new Size(100_000_000, 16);

    private final CostModel local = new CostModel(CostProfile.LOCAL, 8);
    private final CostModel cluster = new CostModel(CostProfile.CLUSTER, 8);

    @Test
    void costsCompareByTheirWeightedSum() {
        Cost computing = CostProfile.CLUSTER.cost(400, 0, 0, 0, 0);
        Cost sending = CostProfile.CLUSTER.cost(0, 0, 0, 0, 100);
        assertThat(computing.isLt(sending), is(true));
        assertThat(computing.plus(sending).minus(sending), is(computing));
        assertThat(Cost.INFINITE.minus(sending), sameInstance(Cost.INFINITE));
    }

    @Test
    void theSmallerSideIsCheaperToBuild() {
        assertThat(
                local.hashJoin(SMALL, true, LARGE.rows(), 10, 0, 10).total(),
                lessThan(local.hashJoin(LARGE, true, SMALL.rows(), 10, 0, 10).total()));
    }

    @Test
    void onlyAClusterPaysForCopies() {
        assertThat(local.broadcast(SMALL).total(), is(0.0));
        assertThat(cluster.broadcast(SMALL).network(), is(8 * SMALL.bytes()));
        assertThat(
                cluster.hashJoin(SMALL, true, 0, 0, 0, 0).memory(),
                is(8 * local.hashJoin(SMALL, true, 0, 0, 0, 0).memory()));
    }

    @Test
    void aPartialAggregateShrinksOnlyLargeGroups() {
        assertThat(cluster.partialGroups(1e6, 4), closeTo(4 * 8, 0.01));
        assertThat(cluster.partialGroups(1e6, 1e6), closeTo(1e6, 0.01));
    }

    @Test
    void absurdEstimatesStillHaveAFiniteCost() {
        Size absurd = new Size(Double.MAX_VALUE, 8);
        assertThat(
                cluster.nestedLoopJoin(absurd, true, absurd.rows(), 1, absurd.rows())
                        .isInfinite(),
                is(false));
    }
}
