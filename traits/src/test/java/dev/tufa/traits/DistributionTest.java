package dev.tufa.traits;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.is;

import com.google.common.collect.Lists;
import java.util.List;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.util.ImmutableIntList;
import org.junit.jupiter.api.Test;

class DistributionTest {
    private static Distribution hash(Integer... keys) {
        return Distribution.hash(List.of(keys));
    }

    private static Distribution grouped(Integer... keys) {
        return Distribution.grouped(List.of(keys));
    }

    @Test
    void hashKeysKeepTheirOrder() {
        assertThat(hash(0, 1).satisfies(hash(0, 1)), is(true));
        assertThat(hash(1, 0).satisfies(hash(0, 1)), is(false));
        assertThat(hash(0).satisfies(hash(0, 1)), is(false));
    }

    @Test
    void hashingOnSomeKeysGroupsOnAll() {
        assertThat(hash(1).satisfies(grouped(0, 1)), is(true));
        assertThat(hash(1, 0).satisfies(grouped(0, 1)), is(true));
        assertThat(hash(0, 2).satisfies(grouped(0, 1)), is(false));
        assertThat(Distribution.SINGLE.satisfies(grouped(0)), is(true));
        assertThat(Distribution.ANY.satisfies(grouped(0)), is(false));
    }

    @Test
    void copiesSatisfyNothingElse() {
        for (Distribution other : List.of(Distribution.ANY, Distribution.SINGLE, hash(0), grouped(0))) {
            assertThat(Distribution.BROADCAST.satisfies(other), is(false));
        }
    }

    @Test
    void satisfactionIsTransitive() {
        List<Distribution> all = List.of(
                Distribution.ANY,
                Distribution.SINGLE,
                Distribution.BROADCAST,
                hash(0),
                hash(0, 1),
                hash(1, 0),
                grouped(0),
                grouped(0, 1),
                grouped(0, 1, 2));
        for (List<Distribution> three : Lists.cartesianProduct(all, all, all)) {
            if (three.get(0).satisfies(three.get(1)) && three.get(1).satisfies(three.get(2))) {
                assertThat(three.toString(), three.get(0).satisfies(three.get(2)), is(true));
            }
        }
    }

    @Test
    void aLostKeyLivesOnInAnEqualColumn() {
        EqualColumns equal = EqualColumns.none(4).equate(3, 1).equate(0, 3);
        int[] keepsEqual = equal.targets(new int[] {2, -1, 3});
        assertThat(hash(0, 2).map(column -> keepsEqual[column]), is(hash(2, 0)));
        int[] dropsAll = equal.targets(new int[] {2});
        assertThat(hash(0, 2).map(column -> dropsAll[column]), is(Distribution.ANY));
    }

    @Test
    void anOrderIsCutAtItsFirstLostKey() {
        Traits sorted = new Traits(Distribution.SINGLE, RelCollations.of(ImmutableIntList.of(2, 0, 1)));
        assertThat(sorted.map(column -> column - 1).order(), is(RelCollations.of(1)));
    }
}
