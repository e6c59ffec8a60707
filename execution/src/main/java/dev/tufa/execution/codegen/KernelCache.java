package dev.tufa.execution.codegen;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import java.io.IOException;
import java.io.StringReader;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import org.codehaus.commons.compiler.CompileException;
import org.codehaus.janino.ClassLoaderIClassLoader;
import org.codehaus.janino.IClassLoader;
import org.codehaus.janino.Parser;
import org.codehaus.janino.Scanner;
import org.codehaus.janino.UnitCompiler;
import org.codehaus.janino.util.ClassFile;
import org.jspecify.annotations.Nullable;

/** Compiles kernels with Janino, and keeps those used lately, so that they stay warm in the JIT compiler too. */
public final class KernelCache {
    private static final int MAX_KERNELS = 2048;

    private final LoadingCache<String, Kernel> kernels =
            CacheBuilder.newBuilder().maximumSize(MAX_KERNELS).build(CacheLoader.from(this::compile));

    /** Janino's view of our classes. Building it is most of the cost of a small compilation, so it is kept. */
    private @Nullable IClassLoader classes;

    /** @param body the body of {@link Kernel#run} */
    Kernel get(String body) {
        return kernels.getUnchecked(body);
    }

    private synchronized Kernel compile(String body) {
        if (classes == null) {
            classes = new ClassLoaderIClassLoader(Kernel.class.getClassLoader());
        }
        String source = "package " + Kernel.class.getPackageName() + ";\n"
                + "public final class Generated extends Kernel {\n"
                + "public void run(Frame frame, int size) " + body + "}";
        try {
            List<ClassFile> files = new ArrayList<>();
            new UnitCompiler(
                            new Parser(new Scanner(null, new StringReader(source))).parseAbstractCompilationUnit(),
                            classes)
                    .compileUnit(false, false, false, files);
            // A hidden class is unloaded by itself, once the cache and the running queries have let go of it.
            Class<?> kernel = MethodHandles.lookup()
                    .defineHiddenClass(files.get(0).toByteArray(), true)
                    .lookupClass();
            return kernel.asSubclass(Kernel.class).getConstructor().newInstance();
        } catch (CompileException | IOException | ReflectiveOperationException e) {
            throw new IllegalStateException("Generated code does not compile: " + e.getMessage() + "\n" + source, e);
        }
    }
}
