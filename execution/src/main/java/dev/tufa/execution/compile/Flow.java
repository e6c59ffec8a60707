package dev.tufa.execution.compile;

import com.google.common.collect.Lists;
import dev.tufa.enforcers.PhysicalRel;
import dev.tufa.execution.codegen.CodeSize;
import dev.tufa.execution.codegen.KernelCache;
import dev.tufa.execution.codegen.Step;
import dev.tufa.execution.operator.Measured;
import dev.tufa.execution.operator.Pick;
import dev.tufa.execution.operator.Pipeline;
import dev.tufa.execution.runtime.Operator;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** A pipeline as it is put together, bottom up: a source, and the steps that will be fused over it. */
final class Flow {
    private final KernelCache kernels;
    private final List<Step> steps = new ArrayList<>();
    private Operator source;
    private List<RelDataType> sourceTypes;
    private Pipeline.@Nullable Join join;
    private int codeSize;

    /** The plan node that the steps are working towards, and that is charged for their time. */
    private PhysicalRel node;

    /** @param source has to yield, and count, the node's rows */
    Flow(KernelCache kernels, Operator source, PhysicalRel node) {
        this.kernels = kernels;
        this.source = source;
        this.node = node;
        sourceTypes = PlanCompiler.types(node);
    }

    /** For a source that yields other columns than its node does. */
    Flow withTypes(List<RelDataType> types) {
        sourceTypes = types;
        return this;
    }

    Flow filter(List<RexNode> conjuncts) {
        for (RexNode conjunct : conjuncts) {
            add(Step.filter(conjunct), CodeSize.of(conjunct) + 1);
        }
        return this;
    }

    Flow project(List<RexNode> expressions, List<RelDataType> inputTypes) {
        if (isBare() && expressions.stream().allMatch(Pick::canPick)) {
            source = new Pick(source, List.of(expressions));
            sourceTypes = List.copyOf(Lists.transform(expressions, RexNode::getType));
            return this;
        }
        // What does not fit one kernel is computed ahead, as columns added to the row.
        List<RexNode> widened = references(inputTypes);
        List<RexNode> rest = new ArrayList<>(expressions);
        int restSize = rest.stream().mapToInt(CodeSize::of).sum();
        for (int next = 0; restSize > CodeSize.KERNEL; ) {
            int size = 0;
            while (next < rest.size() && (size == 0 || size + CodeSize.of(rest.get(next)) <= CodeSize.KERNEL)) {
                RexNode expression = rest.get(next);
                if (!(expression instanceof RexInputRef)) {
                    size += CodeSize.of(expression);
                    rest.set(next, new RexInputRef(widened.size(), expression.getType()));
                    widened.add(expression);
                }
                next++;
            }
            add(Step.project(widened), size);
            widened = references(Lists.transform(widened, RexNode::getType));
            restSize -= size;
        }
        add(Step.project(rest), restSize);
        return this;
    }

    static List<RexNode> references(List<RelDataType> types) {
        List<RexNode> references = new ArrayList<>();
        for (RelDataType type : types) {
            references.add(new RexInputRef(references.size(), type));
        }
        return references;
    }

    Flow probe(PhysicalRel joinNode, Pipeline.Join next) {
        close();
        node = joinNode;
        join = next;
        codeSize = next.spec().codeSize();
        return this;
    }

    /** Says whose work the steps that follow are. */
    Flow towards(PhysicalRel next) {
        node = next;
        return this;
    }

    /** Counts the rows so far as the output of the current node. */
    Flow counted() {
        if (isBare()) {
            source = new Measured(source, node.getId(), true);
        } else {
            steps.add(Step.count(node.getId()));
        }
        return this;
    }

    /** Ends the fused loop, and returns the operator that yields the rows so far. */
    Operator close() {
        if (!isBare()) {
            Pipeline pipeline = new Pipeline(source, sourceTypes, join, steps, kernels);
            source = new Measured(pipeline, node.getId(), false);
            sourceTypes = pipeline.outputTypes();
            steps.clear();
            join = null;
            codeSize = 0;
        }
        return source;
    }

    private boolean isBare() {
        return join == null && steps.isEmpty();
    }

    private void add(Step step, int size) {
        if (codeSize + size > CodeSize.KERNEL) {
            close();
        }
        codeSize += size;
        steps.add(step);
    }
}
