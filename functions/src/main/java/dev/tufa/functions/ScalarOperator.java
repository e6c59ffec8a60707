package dev.tufa.functions;

import org.apache.calcite.rex.RexCallBinding;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.type.OperandTypes;

/** One overload of a scalar or set-returning function, as a Calcite operator. */
final class ScalarOperator extends SqlFunction {
    final Signature signature;

    ScalarOperator(Signature signature) {
        super(
                signature.name,
                SqlKind.OTHER_FUNCTION,
                call -> signature.resultType(((RexCallBinding) call).operands()),
                null,
                OperandTypes.VARIADIC,
                SqlFunctionCategory.SYSTEM);
        this.signature = signature;
    }

    @Override
    public SqlSyntax getSyntax() {
        if (Character.isLetter(getName().charAt(0))) {
            return SqlSyntax.FUNCTION;
        }
        return signature.takes(2) ? SqlSyntax.BINARY : SqlSyntax.PREFIX;
    }

    @Override
    public boolean isDeterministic() {
        return !signature.has("volatile");
    }

    @Override
    public boolean isDynamicFunction() {
        return signature.readsContext();
    }
}
