package io.monodon.api.http;

import io.monodon.base.Cancellation;
import io.vertx.ext.web.RoutingContext;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;

/// What routes of any protocol need to know of a request.
public final class Requests {
    private static final String START = "start of upload";

    private Requests() {}

    /// Ends when the client goes away.
    public static Cancellation cancellation(RoutingContext request) {
        Cancellation cancellation = Cancellation.withoutDeadline();
        var _ = request.addEndHandler(_ -> cancellation.cancel());
        return cancellation;
    }

    /// Notes the bytes that were read of an upload before it turned out to be large.
    public static void keepStartOfUpload(RoutingContext request, byte[] start) {
        request.put(START, start);
    }

    /// All of an upload, given the body that its route got.
    public static InputStream upload(RoutingContext request, InputStream body) {
        byte[] start = request.remove(START);
        return start == null ? body : new SequenceInputStream(new ByteArrayInputStream(start), body);
    }
}
