package dev.tufa.execution.runtime;

import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/** A private temporary file that any thread appends to and reads. It is gone once closed, or once the process is. */
final class SpillFile {
    /** Where some bytes lie. */
    record Extent(long position, int length) {}

    private final Set<SpillFile> open;
    private final FileChannel channel;
    private final AtomicLong end = new AtomicLong();

    SpillFile(Set<SpillFile> open) {
        this.open = open;
        try {
            channel = FileChannel.open(
                    Files.createTempFile("tufa-", ".spill"),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        } catch (IOException e) {
            throw failure("create", e);
        }
        open.add(this);
    }

    Extent append(ByteBuffer bytes) {
        Extent extent = new Extent(end.getAndAdd(bytes.remaining()), bytes.remaining());
        try {
            while (bytes.hasRemaining()) {
                channel.write(bytes, extent.position + bytes.position());
            }
        } catch (IOException e) {
            throw failure("write", e);
        }
        return extent;
    }

    ByteBuffer read(Extent extent) {
        ByteBuffer bytes = ByteBuffer.allocate(extent.length);
        try {
            while (bytes.hasRemaining()) {
                if (channel.read(bytes, extent.position + bytes.position()) < 0) {
                    throw new EOFException();
                }
            }
        } catch (IOException e) {
            throw failure("read", e);
        }
        return bytes.flip();
    }

    void close() {
        open.remove(this);
        try {
            channel.close();
        } catch (IOException e) {
            throw failure("close", e);
        }
    }

    private static TufaException failure(String verb, IOException cause) {
        return new TufaException(
                SqlState.IO_ERROR,
                "could not %s a temporary file in %s: %s"
                        .formatted(verb, System.getProperty("java.io.tmpdir"), cause.getMessage()),
                cause);
    }
}
