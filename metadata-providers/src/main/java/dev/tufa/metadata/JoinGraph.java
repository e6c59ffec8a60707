package dev.tufa.metadata;

import dev.tufa.spi.Evaluator;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/** The conditions of an inner join, sorted into classes of equal columns and all the rest. */
final class JoinGraph {
    /** A conjunct that is no equality of two relations' columns. */
    record Residual(int[] relations, RexNode predicate) {}

    final JoinedColumns columns;
    final List<KeyClass> classes = new ArrayList<>();
    final List<Residual> residuals = new ArrayList<>();

    JoinGraph(JoinedColumns columns, List<RexNode> conjuncts, Evaluator evaluator) {
        this.columns = columns;
        Map<Integer, List<Integer>> classOf = new TreeMap<>();
        Set<Integer> rejectsNull = new HashSet<>();
        for (RexNode conjunct : conjuncts) {
            int[] pair = equated(conjunct);
            if (pair.length == 0) {
                ImmutableBitSet read = RelOptUtil.InputFinder.bits(conjunct);
                int[] relations = read.asList().stream()
                        .mapToInt(columns::relationOf)
                        .distinct()
                        .toArray();
                residuals.add(new Residual(relations.length == 0 ? new int[] {0} : relations, conjunct));
                continue;
            }
            if (conjunct.isA(SqlKind.EQUALS)) {
                rejectsNull.add(pair[0]);
            }
            List<Integer> a = classOf.computeIfAbsent(pair[0], column -> new ArrayList<>(List.of(column)));
            List<Integer> b = classOf.computeIfAbsent(pair[1], column -> new ArrayList<>(List.of(column)));
            if (a != b) {
                List<Integer> larger = a.size() >= b.size() ? a : b;
                for (int column : larger == a ? b : a) {
                    larger.add(column);
                    classOf.put(column, larger);
                }
            }
        }
        classOf.forEach((column, members) -> {
            if (members.get(0).equals(column)) {
                classes.add(new KeyClass(columns, members, Collections.disjoint(rejectsNull, members), evaluator));
            }
        });
    }

    /** The two columns, of different relations, that a conjunct equates; or none. */
    private int[] equated(RexNode conjunct) {
        if (conjunct.isA(SqlKind.EQUALS) || conjunct.isA(SqlKind.IS_NOT_DISTINCT_FROM)) {
            RexInputRef a =
                    ConditionReader.column(((RexCall) conjunct).getOperands().get(0));
            RexInputRef b =
                    ConditionReader.column(((RexCall) conjunct).getOperands().get(1));
            if (a != null && b != null && columns.relationOf(a.getIndex()) != columns.relationOf(b.getIndex())) {
                return new int[] {a.getIndex(), b.getIndex()};
            }
        }
        return new int[0];
    }

    int size() {
        return columns.relations().size();
    }

    Estimate relation(int index) {
        return columns.relations().get(index);
    }

    static boolean containsAll(BitSet set, int[] relations) {
        for (int relation : relations) {
            if (!set.get(relation)) {
                return false;
            }
        }
        return true;
    }

    Subplan subplan(BitSet set) {
        List<Long> joined = set.stream()
                .mapToObj(index -> relation(index).fingerprint())
                .sorted()
                .toList();
        long sum = joined.stream().mapToLong(Long::longValue).sum();
        for (KeyClass keys : classes) {
            sum += keys.fingerprint(set);
        }
        for (Residual residual : residuals) {
            if (containsAll(set, residual.relations())) {
                sum += Fingerprints.of(residual.predicate(), columns::fingerprint);
            }
        }
        return new Subplan(Fingerprints.of(sum, joined.size()), joined);
    }
}
