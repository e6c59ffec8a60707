package dev.tufa.execution;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;

import dev.tufa.execution.runtime.Operator;
import dev.tufa.functions.Types;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.tools.FrameworkConfig;
import org.apache.calcite.tools.Frameworks;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.tools.RelRunners;
import org.junit.jupiter.api.Test;

class EnumerableRootTest {
    @Test
    void stockCalciteRunsItsOwnOperatorsOnTop() throws SQLException {
        List<RelDataType> types = List.of(Types.INTEGER, Types.DATE, Types.decimal(6, 2));
        Operator source = Operators.source(types, List.of(List.of(1L, 0L, 150L), List.of(2L, 31L, 275L)));
        FrameworkConfig config = Frameworks.newConfigBuilder()
                .defaultSchema(Frameworks.createRootSchema(true))
                .build();
        RelBuilder builder = RelBuilder.create(config);
        RelDataType rowType = builder.getTypeFactory().createStructType(types, List.of("id", "day", "price"));
        builder.push(new EnumerableRoot(builder.getCluster(), rowType, Operators.bind(source)));
        builder.filter(builder.greaterThan(builder.field("id"), builder.literal(1)));

        List<String> rows = new ArrayList<>();
        try (ResultSet result = RelRunners.run(builder.build()).executeQuery()) {
            while (result.next()) {
                rows.add(result.getInt(1) + " " + result.getString(2) + " " + result.getBigDecimal(3));
            }
        }
        assertThat(rows, contains("2 1970-02-01 2.75"));
    }
}
