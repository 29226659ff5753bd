package io.monodon.api.http;

import io.monodon.base.Cancellation;
import io.vertx.ext.web.RoutingContext;

/// What routes of any protocol need to know of a request.
public final class Requests {
    private Requests() {}

    /// Ends when the client goes away.
    public static Cancellation cancellation(RoutingContext request) {
        Cancellation cancellation = Cancellation.withoutDeadline();
        var _ = request.addEndHandler(_ -> cancellation.cancel());
        return cancellation;
    }
}
