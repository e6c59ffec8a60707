package dev.tufa.execution.scan;

import com.google.common.base.Suppliers;
import dev.tufa.execution.codegen.CodeSize;
import dev.tufa.execution.codegen.Fragment;
import dev.tufa.execution.codegen.Frame;
import dev.tufa.execution.codegen.KernelCache;
import dev.tufa.execution.codegen.KernelWriter;
import dev.tufa.execution.codegen.Step;
import dev.tufa.execution.codegen.Syntax;
import dev.tufa.execution.runtime.Context;
import dev.tufa.spi.data.Batch;
import dev.tufa.spi.table.RowScreen;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** The conjuncts that no column filter can take, as a loop that a scanner may run before it decodes the other columns. */
public final class ResidualScreen {
    private final ImmutableBitSet read;
    private final KernelCache kernels;

    /** Made only once a scanner finds it worth running. */
    private final Supplier<Fragment> loop;

    private ResidualScreen(List<RexNode> conjuncts, List<RelDataType> types, KernelCache kernels) {
        this.kernels = kernels;
        read = RelOptUtil.InputFinder.bits(conjuncts, null);
        loop = Suppliers.memoize(() -> {
            List<Step> steps = new ArrayList<>();
            conjuncts.forEach(conjunct -> steps.add(Step.filter(conjunct)));
            steps.add((writer, row) -> {
                writer.block().add(Syntax.call(writer.attachment(Positions.class), "add", writer.inputRow()));
                return List.of();
            });
            return KernelWriter.absorbing(types, steps);
        });
    }

    /**
     * Null unless the conjuncts fit one loop and can be evaluated twice.
     *
     * @param types those of the scan's batches, which the conjuncts refer to
     */
    public static @Nullable ResidualScreen of(List<RexNode> conjuncts, List<RelDataType> types, KernelCache kernels) {
        boolean fits = conjuncts.stream()
                        .mapToInt(conjunct -> CodeSize.of(conjunct) + 1)
                        .sum()
                <= CodeSize.KERNEL;
        return fits && !conjuncts.isEmpty() && conjuncts.stream().allMatch(RexUtil::isDeterministic)
                ? new ResidualScreen(conjuncts, types, kernels)
                : null;
    }

    /** What the generated loop adds each passing row to. */
    public static final class Positions {
        private int[] rows = {};
        private int count;

        public void add(int row) {
            rows[count++] = row;
        }
    }

    public RowScreen open(Context context) {
        Positions positions = new Positions();
        Supplier<Frame> frame =
                Suppliers.memoize(() -> loop.get().bind(context, kernels).open(List.of(positions), List.of(), null));
        return new RowScreen() {
            @Override
            public boolean reads(int position) {
                return read.get(position);
            }

            @Override
            public int select(Batch batch, int[] passing) {
                context.checkCancelled();
                positions.rows = passing;
                positions.count = 0;
                frame.get().run(batch);
                return positions.count;
            }
        };
    }
}
