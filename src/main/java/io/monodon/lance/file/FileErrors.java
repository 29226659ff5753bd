package io.monodon.lance.file;

import com.google.protobuf.InvalidProtocolBufferException;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.lance.encoding.Malformed;
import java.util.NoSuchElementException;

/// Turns the ways in which bad bytes fail into one error that names the file.
final class FileErrors {
    private FileErrors() {}

    interface Reading<T> {
        T run() throws InvalidProtocolBufferException;
    }

    static <T> T guard(String file, Reading<T> reading) {
        try {
            return reading.run();
        } catch (Malformed e) {
            throw error(file, String.valueOf(e.getMessage()), e);
        } catch (InvalidProtocolBufferException e) {
            throw error(file, "its metadata cannot be parsed", e);
        } catch (IndexOutOfBoundsException
                | IllegalArgumentException
                | ArithmeticException
                | NoSuchElementException e) {
            throw error(file, "a size or position in it is out of range", e);
        }
    }

    /// For work on a file's own footer and schema, whose errors do not say where they were read.
    static <T> T guardHeader(String file, Reading<T> reading) {
        return guard(file, () -> {
            try {
                return reading.run();
            } catch (MonodonException e) {
                if (e.getMessage().contains(file)) {
                    throw e;
                }
                ErrorCode code = e.code() == ErrorCode.INVALID_INPUT ? ErrorCode.DAMAGED_FILE : e.code();
                throw code.error("File " + file + " cannot be read: " + e.getMessage(), e);
            }
        });
    }

    private static MonodonException error(String file, String problem, Exception cause) {
        return ErrorCode.DAMAGED_FILE.error("File " + file + " is damaged: " + problem, cause);
    }
}
