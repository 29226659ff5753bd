package io.monodon.lance.file.page;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import io.monodon.lance.proto.ArrayProto.ArrayLayout;
import io.monodon.lance.proto.ContainerProto.ColumnKind;
import io.monodon.lance.proto.ContainerProto.Envelope;
import io.monodon.lance.proto.PageProto.PageLayout;

/// The typed wrappers around the layouts of pages and the kinds of columns.
public final class Envelopes {
    private Envelopes() {}

    public static Envelope wrap(PageLayout layout) {
        return wrap("/lance.encodings21.PageLayout", layout);
    }

    public static Envelope wrap(ArrayLayout layout) {
        return wrap("/lance.encodings.ArrayEncoding", layout);
    }

    static Envelope wrap(ColumnKind kind) {
        return wrap("/lance.encodings.ColumnEncoding", kind);
    }

    private static Envelope wrap(String type, Message message) {
        var typed = Envelope.Typed.newBuilder().setTypeUrl(type).setValue(message.toByteString());
        return Envelope.newBuilder()
                .setInline(Envelope.Inline.newBuilder().setTyped(typed))
                .build();
    }

    public static ByteString contents(Envelope envelope) {
        return envelope.getInline().getTyped().getValue();
    }
}
