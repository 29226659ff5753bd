package io.monodon.api.flight;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import java.io.IOException;
import java.util.Optional;
import org.apache.commons.io.function.Uncheck;

/// The messages that Flight carries inside its own.
final class Messages {
    private static final ObjectMapper JSON = new ObjectMapper();

    private Messages() {}

    /// The bytes of a handle or ticket. They need no signature, since they hold only what their sender could ask for.
    static ByteString encode(Record handle) {
        ByteString bytes = ByteString.copyFrom(Uncheck.get(() -> JSON.writeValueAsBytes(handle)));
        if (bytes.size() > FlightService.LARGEST_MESSAGE / 4 * 3) {
            throw ErrorCode.LIMIT_EXCEEDED.error("The statement and its parameters are over the limit of 3 MiB");
        }
        return bytes;
    }

    static <T extends Record> T decode(ByteString bytes, Class<T> type) {
        try {
            return Optional.ofNullable(JSON.readValue(bytes.newInput(), type)).orElseThrow(IOException::new);
        } catch (IOException e) {
            throw ErrorCode.INVALID_INPUT.error("The handle or ticket is not one that Monodon gave", e);
        }
    }

    static <T> T parse(Parser<T> parser, ByteString bytes) {
        try {
            return parser.parseFrom(bytes);
        } catch (InvalidProtocolBufferException e) {
            throw invalid(e);
        }
    }

    static Any any(ByteString bytes) {
        return parse(Any.parser(), bytes);
    }

    static <T extends Message> T unpack(Any message, Class<T> type) {
        try {
            return message.unpack(type);
        } catch (InvalidProtocolBufferException e) {
            throw invalid(e);
        }
    }

    /// The name of a message's type, without its package.
    static String typeOf(Any message) {
        return message.getTypeUrl().substring(message.getTypeUrl().lastIndexOf('.') + 1);
    }

    static MonodonException invalid(InvalidProtocolBufferException failure) {
        return ErrorCode.INVALID_INPUT.error("The message is not one of Flight SQL: " + failure.getMessage(), failure);
    }

    static MonodonException unsupported(String what) {
        return ErrorCode.UNSUPPORTED.error("Monodon's Flight SQL does not serve '%.100s'".formatted(what));
    }
}
