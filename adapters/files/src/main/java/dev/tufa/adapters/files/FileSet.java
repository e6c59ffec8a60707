package dev.tufa.adapters.files;

import com.google.common.base.CharMatcher;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files that a path, a folder or a glob names at one moment. Two are equal unless a file has changed. */
record FileSet(List<Stamp> stamps) {
    private static final CharMatcher WILDCARD = CharMatcher.anyOf("*?[{");

    record Stamp(
            Path file,
            long size,
            FileTime modified,
            @Nullable Object inode) {}

    /** Of a folder's files, those whose names are {@code known} are taken. */
    static FileSet of(String location, Predicate<Path> known) throws IOException {
        List<Stamp> stamps = new ArrayList<>();
        try {
            for (Path file : list(location, known)) {
                BasicFileAttributes facts = Files.readAttributes(file, BasicFileAttributes.class);
                if (!facts.isRegularFile()) {
                    throw new FileSystemException(location, null, "a query reads only regular files; use COPY");
                }
                stamps.add(new Stamp(file, facts.size(), facts.lastModifiedTime(), facts.fileKey()));
            }
        } catch (InvalidPathException | PatternSyntaxException e) {
            throw new TufaException(SqlState.INVALID_PARAMETER_VALUE, "\"" + location + "\" is not a path or a glob");
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        if (stamps.isEmpty()) {
            throw new TufaException(SqlState.UNDEFINED_FILE, "found no file to read in \"" + location + "\"");
        }
        return new FileSet(stamps);
    }

    private static List<Path> list(String location, Predicate<Path> known) throws IOException {
        Path path = Path.of(location);
        int wildcard = WILDCARD.indexIn(location);
        if (Files.isDirectory(path)) {
            return walk(path, Integer.MAX_VALUE, known);
        } else if (wildcard < 0 || Files.exists(path)) {
            return List.of(path);
        }
        int rest = location.lastIndexOf('/', wildcard) + 1;
        Path root = Path.of(location.substring(0, rest));
        String glob = location.substring(rest);
        // As in a shell, "**/" also stands for no folder at all.
        PathMatcher matcher = root.getFileSystem().getPathMatcher("glob:" + glob.replace("**/", "{**/,}"));
        int depth = glob.contains("**") ? Integer.MAX_VALUE : Path.of(glob).getNameCount();
        return walk(root, depth, file -> matcher.matches(root.relativize(file)));
    }

    private static List<Path> walk(Path root, int depth, Predicate<Path> wanted) throws IOException {
        if (!Files.isDirectory(root)) {
            throw new NoSuchFileException(root.toString());
        }
        try (Stream<Path> all = Files.walk(root, depth, FileVisitOption.FOLLOW_LINKS)) {
            return all.filter(
                            file -> Files.isRegularFile(file) && !isHidden(root.relativize(file)) && wanted.test(file))
                    .sorted()
                    .toList();
        }
    }

    /** Writers keep their drafts and markers under such names. */
    private static boolean isHidden(Path relative) {
        for (Path part : relative) {
            if (part.toString().startsWith(".") || part.toString().startsWith("_")) {
                return true;
            }
        }
        return false;
    }

    List<Path> files() {
        return stamps.stream().map(Stamp::file).toList();
    }

    long bytes() {
        return stamps.stream().mapToLong(Stamp::size).sum();
    }
}
