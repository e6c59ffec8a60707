package dev.tufa.jdbc;

import static java.util.Objects.requireNonNull;

import com.google.common.reflect.Reflection;
import java.lang.reflect.InvocationTargetException;
import java.sql.ResultSet;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.calcite.avatica.AvaticaSpecificDatabaseMetaData;

/** Corrects the answers of Avatica's {@code DatabaseMetaData}, a class that cannot be extended. */
final class Capabilities {
    private static final Set<String> TRUE = Set.of(
            "nullsAreSortedHigh",
            "supportsDataDefinitionAndDataManipulationTransactions",
            "supportsMultipleTransactions",
            "supportsOpenCursorsAcrossCommit",
            "supportsOpenCursorsAcrossRollback",
            "supportsOpenStatementsAcrossCommit",
            "supportsOpenStatementsAcrossRollback",
            "supportsSubqueriesInQuantifieds",
            "supportsTransactions");

    private static final Pattern FALSE = Pattern.compile("\\w+Are(Visible|Detected)|supportsCatalogsIn\\w+"
            + "|nullsAreSortedAtEnd|dataDefinitionCausesTransactionCommit|supportsANSI92(Full|Intermediate)SQL"
            + "|supports(Convert|DataManipulationTransactionsOnly|DifferentTableCorrelationNames"
            + "|ExtendedSQLGrammar|StoredFunctionsUsingCallSyntax)");

    private Capabilities() {}

    static AvaticaSpecificDatabaseMetaData correct(AvaticaSpecificDatabaseMetaData stock) {
        return Reflection.newProxy(AvaticaSpecificDatabaseMetaData.class, (proxy, method, arguments) -> {
            String name = method.getName();
            if (TRUE.contains(name) || FALSE.matcher(name).matches()) {
                return TRUE.contains(name);
            }
            try {
                return switch (name) {
                    case "isReadOnly" -> stock.getConnection().isReadOnly();
                    case "supportsTransactionIsolationLevel" -> arguments[0].equals(CatalogMeta.ISOLATION);
                    case "supportsResultSetHoldability" -> arguments[0].equals(ResultSet.HOLD_CURSORS_OVER_COMMIT);
                    case "equals" -> proxy == arguments[0];
                    default -> method.invoke(stock, arguments);
                };
            } catch (InvocationTargetException e) {
                throw requireNonNull(e.getCause());
            }
        });
    }
}
