package dev.tufa.metadata.gather;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SampledGroupsTest {
    private static final int TABLE_ROWS = 1_000_000;

    @ParameterizedTest
    @CsvSource({"20, 0", "5000, 0", "200000, 0", "5000, 0.3", "200000, 0.05", "200000, 0.3"})
    void aFewFrequentValuesDoNotHideTheRareOnes(int values, double frequentShare) {
        Random random = new Random(values);
        long[] sample = new long[8192];
        for (int row = 0; row < sample.length; row++) {
            sample[row] = random.nextInt(random.nextDouble() < frequentShare ? 10 : values);
        }
        assertEquals(values, SampledGroups.of(sample, sample.length, TABLE_ROWS), values * 0.3);
    }
}
