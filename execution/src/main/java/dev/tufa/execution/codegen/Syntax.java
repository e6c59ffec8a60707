package dev.tufa.execution.codegen;

import com.google.common.collect.ImmutableMap;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.Map;
import java.util.Objects;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.linq4j.tree.LabelTarget;
import org.apache.calcite.linq4j.tree.Statement;
import org.apache.calcite.linq4j.tree.Types;

/** Short ways to build linq4j expressions, which fold the constants that nullability puts in most of them. */
public final class Syntax {
    public static final Expression TRUE = Expressions.constant(true);
    public static final Expression FALSE = Expressions.constant(false);
    public static final Expression NULL = Expressions.constant(null);
    public static final Expression ZERO = Expressions.constant(0);
    public static final Statement BREAK = Expressions.break_(null);
    public static final Statement CONTINUE = Expressions.continue_(new LabelTarget("innermost"));

    /** The classes that generated code calls by name have no overloads. */
    private static final ClassValue<Map<String, Method>> METHODS = new ClassValue<>() {
        @Override
        protected Map<String, Method> computeValue(Class<?> type) {
            ImmutableMap.Builder<String, Method> methods = ImmutableMap.builder();
            for (Method method : type.getMethods()) {
                methods.put(method.getName(), method);
            }
            return methods.buildKeepingLast();
        }
    };

    private Syntax() {}

    public static Expression call(Class<?> owner, String method, Expression... arguments) {
        return Expressions.call(method(owner, method), arguments);
    }

    public static Expression call(Expression target, String method, Expression... arguments) {
        return Expressions.call(target, method(Types.toClass(target.type), method), arguments);
    }

    private static Method method(Class<?> owner, String name) {
        return Objects.requireNonNull(METHODS.get(owner).get(name), name);
    }

    public static Expression literal(int value) {
        return Expressions.constant(value);
    }

    public static Expression longLiteral(long value) {
        return Expressions.constant(value);
    }

    public static Expression and(Expression a, Expression b) {
        return a == TRUE || b == FALSE ? b : b == TRUE || a == FALSE ? a : Expressions.andAlso(a, b);
    }

    public static Expression or(Expression a, Expression b) {
        return a == FALSE || b == TRUE ? b : b == FALSE || a == TRUE ? a : Expressions.orElse(a, b);
    }

    public static Expression not(Expression a) {
        return a == TRUE ? FALSE : a == FALSE ? TRUE : Expressions.not(a);
    }

    public static Expression choose(Expression test, Expression ifTrue, Expression ifFalse) {
        return test == TRUE ? ifTrue : test == FALSE ? ifFalse : Expressions.condition(test, ifTrue, ifFalse);
    }

    public static Expression isUnset(Expression reference) {
        return reference == NULL ? TRUE : Expressions.equal(reference, NULL);
    }

    public static Expression at(Expression array, Expression index) {
        return Expressions.arrayIndex(array, index);
    }

    public static Expression cast(Expression value, Class<?> type) {
        return value.type == type ? value : Expressions.convert_(value, type);
    }

    /** What a variable of the type holds before it holds anything. */
    public static Expression blank(Type type) {
        if (type == boolean.class) {
            return FALSE;
        }
        return type == long.class ? longLiteral(0) : type == double.class ? Expressions.constant(0.0) : NULL;
    }
}
