package dev.tufa.execution.join;

import dev.tufa.execution.codegen.CodeSize;
import dev.tufa.functions.Types;
import dev.tufa.rules.physical.HashJoin;
import dev.tufa.rules.physical.PhysicalJoin;
import dev.tufa.spi.data.Layout;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * What a join does, in terms of its build side, which is held in memory, and its probe side, which streams past.
 *
 * @param residual what a pair of rows must also meet, over the left columns and then the right ones
 * @param markType the type of the column that {@link ProbeRows#MARKED} adds
 */
public record JoinSpec(
        List<RelDataType> probeTypes,
        List<RelDataType> buildTypes,
        boolean buildIsLeft,
        List<Key> keys,
        @Nullable RexNode residual,
        ProbeRows probeRows,
        BuildRows buildRows,
        RelDataType markType) {

    /** More keys would make the generated loop too long, and tell hardly any more rows apart. */
    public static final int MAX_KEYS = 12;

    public record Key(int probe, int build, HashJoin.Nulls nulls) {}

    /** What comes of a probe row. */
    public enum ProbeRows {
        /** A pair for each match. */
        PAIRED,
        /** A pair for each match, or itself with nulls if it has none. */
        PAIRED_OR_PADDED,
        MATCHED,
        UNMATCHED,
        /** Itself, with whether it has a match. */
        MARKED,
        /** Itself, with whether {@link #MATCHED} would keep it. */
        FLAGGED,
        /** Nothing: the output is of build rows. */
        NONE
    }

    /** Which build rows follow, once the probe side has ended. */
    public enum BuildRows {
        NONE,
        /** Those with no match, with nulls for the probe side. */
        PADDED,
        MATCHED,
        UNMATCHED,
        /** All, each with whether it has a match, which is never unknown. */
        MARKED
    }

    public static JoinSpec of(PhysicalJoin join) {
        boolean buildIsLeft = join.buildSide() == PhysicalJoin.Side.LEFT;
        List<Key> keys = new ArrayList<>();
        if (join instanceof HashJoin hashJoin) {
            for (HashJoin.Key key : hashJoin.keys()) {
                keys.add(new Key(key.column(join.buildSide().other()), key.column(join.buildSide()), key.nulls()));
            }
        }
        JoinRelType type = join.type();
        ProbeRows probeRows;
        BuildRows buildRows;
        if (type == JoinRelType.SEMI || type == JoinRelType.ANTI) {
            boolean semi = type == JoinRelType.SEMI;
            probeRows = buildIsLeft ? ProbeRows.NONE : semi ? ProbeRows.MATCHED : ProbeRows.UNMATCHED;
            buildRows = !buildIsLeft ? BuildRows.NONE : semi ? BuildRows.MATCHED : BuildRows.UNMATCHED;
        } else if (type == JoinRelType.LEFT_MARK) {
            probeRows = buildIsLeft ? ProbeRows.NONE : ProbeRows.MARKED;
            buildRows = buildIsLeft ? BuildRows.MARKED : BuildRows.NONE;
        } else {
            boolean padsBuild = buildIsLeft ? type.generatesNullsOnLeft() : type.generatesNullsOnRight();
            boolean padsProbe = buildIsLeft ? type.generatesNullsOnRight() : type.generatesNullsOnLeft();
            probeRows = padsBuild ? ProbeRows.PAIRED_OR_PADDED : ProbeRows.PAIRED;
            buildRows = padsProbe ? BuildRows.PADDED : BuildRows.NONE;
        }
        List<RelDataType> output = RelOptUtil.getFieldTypeList(join.getRowType());
        return new JoinSpec(
                RelOptUtil.getFieldTypeList(join.probe().getRowType()),
                RelOptUtil.getFieldTypeList(join.build().getRowType()),
                buildIsLeft,
                keys.subList(0, Math.min(keys.size(), MAX_KEYS)),
                keys.size() <= MAX_KEYS ? join.residual() : residualWithExtraKeys((HashJoin) join),
                probeRows,
                buildRows,
                probeRows == ProbeRows.MARKED ? output.get(output.size() - 1) : Types.BOOLEAN);
    }

    /** An inner join on up to {@link #MAX_KEYS} keys alone, whose rows start with the probe side's columns. */
    public static JoinSpec inner(List<RelDataType> probeTypes, List<RelDataType> buildTypes, List<Key> keys) {
        return new JoinSpec(probeTypes, buildTypes, false, keys, null, ProbeRows.PAIRED, BuildRows.NONE, Types.BOOLEAN);
    }

    public JoinSpec yielding(ProbeRows otherProbeRows, BuildRows otherBuildRows) {
        return new JoinSpec(
                probeTypes, buildTypes, buildIsLeft, keys, residual, otherProbeRows, otherBuildRows, markType);
    }

    private static RexNode residualWithExtraKeys(HashJoin join) {
        RexBuilder rex = Types.REX;
        int leftWidth = join.left().getRowType().getFieldCount();
        List<RexNode> conjuncts = new ArrayList<>();
        for (HashJoin.Key key : join.keys().subList(MAX_KEYS, join.keys().size())) {
            RexNode left = RexInputRef.of(key.left(), join.left().getRowType());
            RexNode right = new RexInputRef(
                    leftWidth + key.right(),
                    RexInputRef.of(key.right(), join.right().getRowType()).getType());
            conjuncts.add(
                    key.nulls() == HashJoin.Nulls.MATCH_NULL
                            ? rex.makeCall(SqlStdOperatorTable.IS_NOT_DISTINCT_FROM, left, right)
                            : rex.makeCall(
                                    SqlStdOperatorTable.IS_TRUE,
                                    rex.makeCall(SqlStdOperatorTable.EQUALS, left, right)));
        }
        conjuncts.addAll(RelOptUtil.conjunctions(join.residual()));
        return RexUtil.composeConjunction(rex, conjuncts);
    }

    /** Whether a probe row that has no match leaves no trace, so that it may be dropped early. */
    public boolean dropsUnmatchedProbeRows() {
        return !nullAware()
                && (probeRows == ProbeRows.PAIRED || probeRows == ProbeRows.MATCHED || probeRows == ProbeRows.NONE);
    }

    /** The keys whose build values can filter the probe side's scans. */
    public List<Key> filteringKeys() {
        return keys.stream()
                .filter(key -> dropsUnmatchedProbeRows()
                        && key.nulls == HashJoin.Nulls.MATCH_NOTHING
                        && canFilter(buildTypes.get(key.build))
                        && canFilter(probeTypes.get(key.probe)))
                .toList();
    }

    private static boolean canFilter(RelDataType type) {
        return Layout.of(type) == Layout.LONG
                || SqlTypeUtil.isCharacter(type)
                || type.getSqlTypeName() == SqlTypeName.UUID;
    }

    /** Whether both sides can be split by their keys and joined part by part. */
    public boolean canPartition() {
        return !keys.isEmpty() && !nullAware();
    }

    boolean nullAware() {
        return !keys.isEmpty() && keys.get(0).nulls == HashJoin.Nulls.UNKNOWN;
    }

    /** Whether the index is on the key's own value. Otherwise it is on a hash, and the keys must still be compared. */
    boolean indexesValue() {
        return keys.size() == 1
                && keys.get(0).nulls != HashJoin.Nulls.MATCH_NULL
                && Layout.of(buildTypes.get(keys.get(0).build)) == Layout.LONG
                && Layout.of(probeTypes.get(keys.get(0).probe)) == Layout.LONG;
    }

    /** What the join adds to a kernel. */
    public int codeSize() {
        return 2 * CodeSize.STEP + 4 * keys.size() + (residual == null ? 0 : CodeSize.of(residual));
    }
}
