package io.monodon.transfer;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.jspecify.annotations.Nullable;

/// A client's file, kept on disk while it is read.
///
/// @param name what the client calls it, for messages
/// @param labels the values that its place among the other files gives to its rows, such as their split
record Upload(String name, Path path, Map<String, String> labels) {
    /// Its bytes, decompressed if its name says so.
    InputStream open() throws IOException {
        InputStream bytes = new BufferedInputStream(Files.newInputStream(path), 64 << 10);
        String compression = FileFormat.compressionOf(name);
        try {
            return compression == null
                    ? bytes
                    : new CompressorStreamFactory(true).createCompressorInputStream(compression, bytes);
        } catch (IOException e) {
            bytes.close();
            throw e;
        }
    }

    /// Runs a step of reading, and names the file and the place in its failure.
    <T extends @Nullable Object> T reading(Supplier<String> place, Callable<T> step) {
        try {
            return step.call();
        } catch (MonodonException e) {
            throw String.valueOf(e.getMessage()).startsWith(name)
                    ? e
                    : e.code().error(name + place.get() + ": " + e.getMessage(), e);
        } catch (OutOfMemoryException e) {
            throw e;
        } catch (JsonProcessingException e) {
            String line = e.getLocation() == null
                    ? place.get()
                    : ", line " + e.getLocation().getLineNr();
            throw ErrorCode.INVALID_INPUT.error(name + line + ": " + e.getOriginalMessage(), e);
        } catch (Exception e) {
            // The readers of other formats report damage by any kind of exception.
            throw ErrorCode.INVALID_INPUT.error(
                    name + place.get() + ": " + String.valueOf(e.getMessage()).replace(path.toString(), name), e);
        }
    }
}
