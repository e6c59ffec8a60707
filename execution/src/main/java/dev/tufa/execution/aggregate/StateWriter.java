package dev.tufa.execution.aggregate;

import static dev.tufa.execution.codegen.Syntax.at;
import static dev.tufa.execution.codegen.Syntax.literal;

import dev.tufa.execution.codegen.Block;
import dev.tufa.execution.codegen.KernelWriter;
import java.util.Map;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.jspecify.annotations.Nullable;

/**
 * The current group's state of one measure, in generated code.
 *
 * @param words the table's array of words
 * @param firstWord where the group's words start in it
 * @param locals if there is only one group, the variables that stand in for its words during a batch
 */
record StateWriter(
        KernelWriter writer,
        Expression table,
        Expression group,
        Expression words,
        Expression firstWord,
        Measure.Place place,
        @Nullable Map<Integer, Expression> locals) {
    Block block() {
        return writer.block();
    }

    Expression word(int index) {
        Expression stored = at(words, Expressions.add(firstWord, literal(place.word() + index)));
        return locals == null ? stored : locals.computeIfAbsent(place.word() + index, word -> block().hoist(stored));
    }

    /** The measure's object, as the group's number and the position among its objects. */
    Expression objectPosition() {
        return literal(place.object());
    }
}
