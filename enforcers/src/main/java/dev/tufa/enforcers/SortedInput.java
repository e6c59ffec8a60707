package dev.tufa.enforcers;

import dev.tufa.traits.Distribution;
import dev.tufa.traits.EqualColumns;
import dev.tufa.traits.Traits;
import java.util.List;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelNode;

/**
 * The result of ORDER BY. It is no operator of its own, but a standing requirement on its input: whoever asks for no
 * other distribution or order gets one stream in this order, even if the sort keys are later projected away.
 */
public record SortedInput(Input input, RelCollation order) implements Input {
    @Override
    public Estimate estimate() {
        return input.estimate();
    }

    @Override
    public EqualColumns equalColumns() {
        return input.equalColumns();
    }

    @Override
    public List<Offer> offers() {
        Traits sorted = equalColumns().normalize(new Traits(Distribution.SINGLE, order));
        return List.of(new Offer(sorted, input.require(sorted)));
    }

    @Override
    public RelNode require(Traits required) {
        Offer sorted = offers().get(0);
        return sorted.traits().satisfies(equalColumns().normalize(required))
                ? sorted.subset()
                : input.require(required);
    }

    @Override
    public boolean single() {
        return true;
    }
}
