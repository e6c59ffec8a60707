package dev.tufa.execution.aggregate;

import static dev.tufa.execution.codegen.Syntax.TRUE;
import static dev.tufa.execution.codegen.Syntax.ZERO;
import static dev.tufa.execution.codegen.Syntax.at;
import static dev.tufa.execution.codegen.Syntax.literal;

import dev.tufa.execution.codegen.Block;
import dev.tufa.execution.codegen.Column;
import dev.tufa.execution.codegen.KernelWriter;
import dev.tufa.execution.codegen.Step;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;

/** Adds each row to the state of its group. Its attachments are the table and the batch's group numbers. */
record UpdateStep(Map<Measure, Measure.Place> measures, int wordStride, boolean grouped) implements Step {
    @Override
    public List<Column> write(KernelWriter writer, List<Column> row) {
        Block block = writer.block();
        Expression table = writer.attachment(GroupTable.class);
        Expression groups = writer.attachment(int[].class);
        Expression words = block.hoist(Expressions.field(table, "words"));
        Expression group = grouped ? block.keep(at(groups, writer.inputRow())) : ZERO;
        Expression firstWord = grouped ? block.keep(Expressions.multiply(group, literal(wordStride))) : ZERO;
        Map<Integer, Expression> locals = new TreeMap<>();
        measures.forEach((measure, place) -> block.when(
                measure.filter() < 0
                        ? TRUE
                        : row.get(measure.filter()).read(block).isTrue(),
                () -> measure.writeUpdate(
                        new StateWriter(writer, table, group, words, firstWord, place, grouped ? null : locals), row)));
        block.leaveTo(1);
        locals.forEach((word, local) -> block.assign(at(words, literal(word)), local));
        return List.of();
    }
}
