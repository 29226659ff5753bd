package io.monodon.access;

import static java.util.Objects.requireNonNull;

import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Name;
import io.quarkus.vertx.http.runtime.CurrentVertxRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;

/// The caller of the request that this thread is serving, for resources to inject.
@Singleton
public record CurrentCaller(CurrentVertxRequest request, Gatekeeper gatekeeper) {
    private static final String KEY = Caller.class.getName();

    public Caller get() {
        return of(request.getCurrent());
    }

    public Permit admit(Action action, Name name) {
        return gatekeeper.admit(get(), action, name);
    }

    public static Caller of(RoutingContext request) {
        return requireNonNull(request.get(KEY), "The request was not authenticated");
    }

    public static void set(RoutingContext request, Caller caller) {
        request.put(KEY, caller);
    }
}
