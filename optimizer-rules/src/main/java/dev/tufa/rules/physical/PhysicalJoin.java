package dev.tufa.rules.physical;

import dev.tufa.enforcers.PhysicalRel;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * A join that holds one input in memory, the build side, and streams the other past it. Whichever side builds, the
 * output is the left columns, then the right ones (none for SEMI and ANTI, only the mark for LEFT_MARK). A mark that
 * may be NULL because of a key or the residual is built on the right.
 *
 * <p>Either the build side is broadcast, or both inputs are single, or both are hashed on paired keys. A {@link
 * SeekJoin} finds the rows of its build side in a table instead.
 */
public abstract sealed class PhysicalJoin extends PhysicalRel permits HashJoin, NestedLoopJoin, SeekJoin {
    /** One of a join's inputs. */
    public enum Side {
        LEFT,
        RIGHT;

        public Side other() {
            return this == LEFT ? RIGHT : LEFT;
        }

        /** The position among the join's inputs. */
        public int index() {
            return this == LEFT ? 0 : 1;
        }
    }

    private final JoinRelType type;
    private final Side buildSide;
    private final @Nullable RexNode residual;

    PhysicalJoin(Header header, JoinRelType type, Side buildSide, @Nullable RexNode residual) {
        super(header);
        this.type = type;
        this.buildSide = buildSide;
        this.residual = residual;
    }

    /** INNER, LEFT, RIGHT, FULL, SEMI, ANTI or LEFT_MARK. */
    public JoinRelType type() {
        return type;
    }

    public Side buildSide() {
        return buildSide;
    }

    /**
     * What a pair of rows must meet besides having equal keys, over the left columns followed by the right ones; null
     * if nothing. For a nullable mark its third truth value counts.
     */
    public @Nullable RexNode residual() {
        return residual;
    }

    public PhysicalRel left() {
        return input(0);
    }

    public PhysicalRel right() {
        return input(1);
    }

    public PhysicalRel build() {
        return input(buildSide.index());
    }

    public PhysicalRel probe() {
        return input(buildSide.other().index());
    }

    /**
     * The column of an input on which rows may be dropped in place of a column of the output, or -1. It is the same
     * column or a key that equals it, and a padded input has none.
     */
    public int filterableColumn(Side side, int column) {
        int leftCount = left().getRowType().getFieldCount();
        Side owner = column < leftCount ? Side.LEFT : Side.RIGHT;
        int own = owner == Side.LEFT ? column : column - leftCount;
        if ((side == Side.LEFT ? type.generatesNullsOnLeft() : type.generatesNullsOnRight())
                || (owner == Side.RIGHT && (type == JoinRelType.LEFT_MARK || !type.projectsRight()))) {
            return -1;
        }
        if (owner == side) {
            return own;
        }
        if (this instanceof HashJoin hash && (type == JoinRelType.INNER || type == JoinRelType.SEMI)) {
            int key = hash.keys(owner).indexOf(own);
            return key < 0 ? -1 : hash.keys(side).get(key);
        }
        return -1;
    }
}
