package dev.tufa.rules.join;

import dev.tufa.rules.join.search.DisjointSets;
import dev.tufa.spi.rex.BoxedValues;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;

/** Groups expressions that inner equalities make equal, so that a join needs one equality for each class it spans. */
final class EqualityClasses {
    /** An expression over one input. */
    record Term(RexNode expression, int input) {}

    private final Map<Term, Integer> numbers = new LinkedHashMap<>();
    private final List<int[]> equalities = new ArrayList<>();

    /** Whether equality between such types is transitive; a comparison that converts an operand may not be. */
    static boolean canHold(RelDataType a, RelDataType b) {
        return BoxedValues.sameUnits(a, b);
    }

    void add(Term a, Term b) {
        equalities.add(new int[] {number(a), number(b)});
    }

    private int number(Term term) {
        return numbers.computeIfAbsent(term, unseen -> numbers.size());
    }

    List<List<Term>> classes() {
        DisjointSets equal = new DisjointSets(numbers.size());
        equalities.forEach(pair -> equal.union(pair[0], pair[1]));
        Map<Integer, List<Term>> classes = new LinkedHashMap<>();
        numbers.forEach((term, number) -> classes.computeIfAbsent(equal.find(number), root -> new ArrayList<>())
                .add(term));
        return List.copyOf(classes.values());
    }
}
