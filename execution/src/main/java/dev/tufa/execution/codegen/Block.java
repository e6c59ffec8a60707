package dev.tufa.execution.codegen;

import static dev.tufa.execution.codegen.Syntax.FALSE;
import static dev.tufa.execution.codegen.Syntax.TRUE;

import java.lang.reflect.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.linq4j.tree.BlockStatement;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.ExpressionType;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.linq4j.tree.ParameterExpression;
import org.apache.calcite.linq4j.tree.Statement;

/** The statements of a method as they are written, in nested blocks. */
public final class Block {
    private record Open(List<Statement> statements, Function<BlockStatement, Statement> wrapper) {}

    private final List<Statement> prologue = new ArrayList<>();
    private final Map<Object, ParameterExpression> hoisted = new HashMap<>();
    private final Deque<Open> open = new ArrayDeque<>();
    private final Map<Fragment.Input, Integer> inputs = new LinkedHashMap<>();
    private int names;

    Block() {
        enter(body -> body);
    }

    public void add(Statement statement) {
        open.element().statements.add(statement);
    }

    public void add(Expression expression) {
        add(Expressions.statement(expression));
    }

    public void assign(Expression target, Expression value) {
        add(Expressions.assign(target, value));
    }

    public ParameterExpression name(Type type) {
        return Expressions.parameter(type, "v" + names++);
    }

    /** Declares a variable that may be assigned again. */
    public ParameterExpression variable(Type type, Expression initial) {
        ParameterExpression variable = name(type);
        add(Expressions.declare(0, variable, initial));
        return variable;
    }

    /** Evaluates an expression here and once, unless it is already a variable or a constant. */
    public Expression keep(Expression value) {
        boolean plain = value.nodeType == ExpressionType.Parameter || value.nodeType == ExpressionType.Constant;
        return plain ? value : variable(value.type, value);
    }

    /** Evaluates an expression once for each batch, before the loop. Equal keys share a variable. */
    public ParameterExpression hoist(Object key, Supplier<Expression> value) {
        ParameterExpression variable = hoisted.get(key);
        if (variable == null) {
            variable = hoist(value.get());
            hoisted.put(key, variable);
        }
        return variable;
    }

    public ParameterExpression hoist(Expression value) {
        ParameterExpression variable = name(value.type);
        prologue.add(Expressions.declare(0, variable, value));
        return variable;
    }

    /** Numbers a column by its first use, so that the code does not depend on where it lies in its batch. */
    int input(int source, int column) {
        return inputs.computeIfAbsent(new Fragment.Input(source, column), input -> inputs.size());
    }

    List<Fragment.Input> inputs() {
        return List.copyOf(inputs.keySet());
    }

    /** Puts all that follows inside a statement, such as a loop, until {@link #leaveTo} ends it. */
    public void enter(Function<BlockStatement, Statement> wrapper) {
        open.push(new Open(new ArrayList<>(), wrapper));
    }

    public int depth() {
        return open.size();
    }

    public void leaveTo(int depth) {
        while (open.size() > depth) {
            Open inner = open.pop();
            add(inner.wrapper.apply(Expressions.block(inner.statements)));
        }
    }

    /** What {@code body} writes, kept apart instead of added. */
    public List<Statement> capture(Runnable body) {
        enter(statements -> statements);
        int depth = depth();
        body.run();
        leaveTo(depth);
        return open.pop().statements;
    }

    public void when(Expression test, Runnable body) {
        if (test != FALSE) {
            BlockStatement statements = Expressions.block(capture(body));
            add(test == TRUE ? statements : Expressions.ifThen(test, statements));
        }
    }

    public void when(Expression test, Runnable ifTrue, Runnable ifFalse) {
        if (test == TRUE || test == FALSE) {
            when(TRUE, test == TRUE ? ifTrue : ifFalse);
        } else {
            add(Expressions.ifThenElse(test, Expressions.block(capture(ifTrue)), Expressions.block(capture(ifFalse))));
        }
    }

    /** A break or a continue. Its test stays even when constant, as Java refuses statements that cannot be reached. */
    public void jumpIf(Expression test, Statement jump) {
        if (test != FALSE) {
            add(Expressions.ifThen(test == TRUE ? variable(boolean.class, TRUE) : test, jump));
        }
    }

    /** Stands for the innermost open block; what was declared in it is visible while {@link #isOpen} says so. */
    Object scope() {
        return open.element();
    }

    boolean isOpen(Object scope) {
        return open.stream().anyMatch(block -> block == scope);
    }

    String source() {
        leaveTo(1);
        List<Statement> all = new ArrayList<>(prologue);
        all.addAll(open.element().statements);
        return Expressions.toString(Expressions.block(all));
    }
}
