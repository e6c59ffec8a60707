package dev.tufa.functions.aggregate;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.is;

import dev.tufa.functions.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RankedTest {
    @Test
    void selectionAgreesWithSortingAsTheBagGrows() {
        Random random = new Random(1);
        Ranked bag = Ranked.of(Types.DOUBLE).get();
        List<Double> sorted = new ArrayList<>();
        for (int round = 0; round < 300; round++) {
            for (int added = random.nextInt(4); added >= 0; added--) {
                double value = random.nextInt(20) == 0 ? Double.NaN : random.nextInt(40) - 20;
                bag.add(value);
                sorted.add(value);
            }
            sorted.sort(null);
            for (int reads = random.nextInt(10); reads > 0; reads--) {
                int rank = random.nextInt(sorted.size());
                assertThat(bag.get(rank), is(sorted.get(rank)));
            }
        }
    }
}
