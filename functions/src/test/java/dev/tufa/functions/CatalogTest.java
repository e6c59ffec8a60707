package dev.tufa.functions;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.oneOf;

import dev.tufa.functions.time.Interval;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.apache.calcite.avatica.util.ByteString;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.junit.jupiter.api.Test;

/** The compiler cannot check a signature line against its method, so this does. */
class CatalogTest {
    @Test
    void everySignatureFitsItsMethod() {
        for (String name : Catalog.names()) {
            for (Signature signature : Catalog.overloads(name)) {
                List<RexNode> arguments = new ArrayList<>();
                while (!signature.takes(arguments.size())) {
                    arguments.add(new RexInputRef(
                            0, signature.parameter(arguments.size()).type(Types.UUID)));
                }
                check(signature, Overloads.convert(signature, signature.completed(arguments)));
            }
        }
    }

    private static void check(Signature signature, List<RexNode> arguments) {
        RelDataType result = signature.resultType(arguments);
        if (signature.kind() == Calls.Kind.AGGREGATE || signature.kind() == Calls.Kind.ORDERED_SET) {
            Object ofNoRows = new AggregateOperator(signature)
                    .accumulators(arguments.stream().map(RexNode::getType).toList())
                    .get()
                    .result();
            assertThat(signature.name, ofNoRows == null, is(result.isNullable()));
            return;
        }
        Binding binding = Binding.of((RexCall) Types.REX.makeCall(result, new ScalarOperator(signature), arguments));
        for (int i = 0; i < binding.arguments().size(); i++) {
            if (binding.arguments().get(i) instanceof Binding.Operand operand) {
                Class<?> wanted = javaType(arguments.get(operand.index()).getType());
                assertThat(signature.name, binding.method().getParameterTypes()[i], oneOf(wanted, Object.class));
            }
        }
        Class<?> returned = signature.kind() == Calls.Kind.SET_RETURNING ? Iterator.class : javaType(result);
        Class<?> boxed = returned == long.class || returned == boolean.class ? Long.class : Object.class;
        assertThat(signature.name, binding.method().getReturnType(), oneOf(returned, boxed, Object.class));
    }

    private static Class<?> javaType(RelDataType type) {
        return switch (BaseType.of(type)) {
            case BOOL -> boolean.class;
            case INT2, INT4, INT8, DATE, TIME, TIMESTAMP, TIMESTAMPTZ -> long.class;
            case FLOAT4, FLOAT8 -> double.class;
            case NUMERIC -> BigDecimal.class;
            case BPCHAR, TEXT, UNKNOWN -> String.class;
            case BYTEA -> ByteString.class;
            case UUID -> UUID.class;
            case INTERVAL -> Interval.class;
            case ARRAY -> List.class;
        };
    }

    @Test
    void everyFunctionIsInTheManual() throws IOException {
        Set<String> reachedThroughSyntax = Set.of(
                "check_length",
                "is_element",
                "holds_for_any",
                "holds_for_all",
                "subscript",
                "slice",
                "like_escape",
                "similar_to_escape",
                "array");
        String manual = Files.readString(Path.of("../docs/functions.md"));
        for (String name : Catalog.names()) {
            if (!Overloads.isOperator(name) && !reachedThroughSyntax.contains(name)) {
                assertThat(name, manual.contains("`" + name + "`") || manual.contains("`" + name + "("));
            }
        }
    }
}
