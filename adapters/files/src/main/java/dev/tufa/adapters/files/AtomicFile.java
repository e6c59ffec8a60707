package dev.tufa.adapters.files;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.UUID;

/** Writes a file under another name and then renames it, so that it is there whole or not at all. */
public final class AtomicFile {
    public interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    private AtomicFile() {}

    public static void write(Path file, boolean overwrite, Content content) {
        try {
            boolean exists = Files.exists(file);
            if (exists && !Files.isRegularFile(file)) {
                throw new FileSystemException(file.toString(), null, "it is not a regular file");
            } else if (exists && !overwrite) {
                throw new FileAlreadyExistsException(file.toString());
            }
            Path target = exists ? file.toRealPath() : file;
            Path draft = target.resolveSibling(".tufa-" + UUID.randomUUID() + ".tmp");
            draft.toFile().deleteOnExit();
            try {
                writeDraft(draft, target, content);
                if (overwrite) {
                    Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
                } else {
                    Files.move(draft, target);
                }
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException e) {
            throw FileErrors.failed("write", file, e);
        }
    }

    private static void writeDraft(Path draft, Path target, Content content) throws IOException {
        try (OutputStream out = Files.newOutputStream(draft, StandardOpenOption.CREATE_NEW)) {
            // Replacing a private file must not make it readable to others.
            if (Files.exists(target) && Files.getFileAttributeView(target, PosixFileAttributeView.class) != null) {
                Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(target));
            }
            content.writeTo(out);
        }
        try (FileChannel written = FileChannel.open(draft, StandardOpenOption.WRITE)) {
            written.force(true);
        }
    }
}
