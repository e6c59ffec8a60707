package dev.tufa.metadata;

import com.google.common.base.Suppliers;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.calcite.plan.hep.HepRelVertex;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.metadata.BuiltInMetadata;
import org.apache.calcite.rel.metadata.DefaultRelMetadataProvider;
import org.apache.calcite.rel.metadata.MetadataHandler;
import org.apache.calcite.rel.metadata.MetadataHandlerProvider;
import org.apache.calcite.rel.metadata.ProxyingMetadataHandlerProvider;
import org.apache.calcite.rel.metadata.RelMetadataQuery;

/**
 * Answers Calcite's questions about sizes from an {@link Estimator}, and leaves the others to Calcite's own handlers.
 * Those are called by reflection and made on first use, so nothing is compiled.
 */
final class EstimatorHandlers implements MetadataHandlerProvider {
    private static final ClassValue<Object> STOCK = new ClassValue<>() {
        @Override
        protected Object computeValue(Class<?> handlerClass) {
            return stock(handlerClass);
        }
    };

    private final Map<Class<?>, MetadataHandler<?>> own;

    EstimatorHandlers(Estimator estimator) {
        BuiltInMetadata.RowCount.Handler rows = (node, query) -> estimator.rows(node);
        BuiltInMetadata.Selectivity.Handler selectivity =
                (node, query, predicate) -> predicate == null ? 1 : estimator.selectivity(node, predicate);
        BuiltInMetadata.DistinctRowCount.Handler distinct = (node, query, columns, predicate) -> Draws.surviving(
                estimator.distinct(node, columns),
                estimator.rows(node),
                estimator.rows(node) * (predicate == null ? 1 : estimator.selectivity(node, predicate)));
        BuiltInMetadata.PopulationSize.Handler population = (node, query, columns) -> estimator.distinct(node, columns);
        BuiltInMetadata.ColumnUniqueness.Handler unique =
                (node, query, columns, ignoreNulls) -> estimator.isUnique(node, columns);
        BuiltInMetadata.Size.Handler size = new BuiltInMetadata.Size.Handler() {
            @Override
            public Double averageRowSize(RelNode node, RelMetadataQuery query) {
                return estimator.width(node);
            }

            @Override
            public List<Double> averageColumnSizes(RelNode node, RelMetadataQuery query) {
                return IntStream.range(0, node.getRowType().getFieldCount())
                        .mapToObj(column -> estimator.width(node, column))
                        .toList();
            }
        };
        own = Map.of(
                BuiltInMetadata.RowCount.Handler.class, rows,
                BuiltInMetadata.Selectivity.Handler.class, selectivity,
                BuiltInMetadata.DistinctRowCount.Handler.class, distinct,
                BuiltInMetadata.PopulationSize.Handler.class, population,
                BuiltInMetadata.ColumnUniqueness.Handler.class, unique,
                BuiltInMetadata.Size.Handler.class, size);
    }

    @Override
    public <H extends MetadataHandler<?>> H handler(Class<H> handlerClass) {
        MetadataHandler<?> handler = own.get(handlerClass);
        return handlerClass.cast(handler == null ? STOCK.get(handlerClass) : handler);
    }

    /** Calcite's reflective handlers do not look inside a HepPlanner's vertices, so this does it for them. */
    @SuppressWarnings("unchecked")
    private static Object stock(Class<?> handlerClass) {
        Supplier<Object> handler =
                Suppliers.memoize(() -> new ProxyingMetadataHandlerProvider(DefaultRelMetadataProvider.INSTANCE)
                        .handler((Class<MetadataHandler<?>>) handlerClass));
        return Proxy.newProxyInstance(
                handlerClass.getClassLoader(), new Class<?>[] {handlerClass}, (proxy, method, arguments) -> {
                    if (arguments != null && arguments[0] instanceof HepRelVertex vertex) {
                        arguments[0] = vertex.getCurrentRel();
                    }
                    try {
                        return method.invoke(handler.get(), arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }
}
