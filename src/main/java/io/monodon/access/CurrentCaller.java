package io.monodon.access;

import static java.util.Objects.requireNonNull;

import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Name;
import io.monodon.model.Subject;
import io.quarkus.vertx.http.runtime.CurrentVertxRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import org.jspecify.annotations.Nullable;

/// The caller of the request that this thread is serving, for resources to inject.
@Singleton
public record CurrentCaller(CurrentVertxRequest request, Gatekeeper gatekeeper, Viewers viewers) {
    private static final String KEY = Caller.class.getName();

    public Caller get() {
        return of(request.getCurrent());
    }

    public Permit admit(Action action, Name name) {
        return gatekeeper.admit(get(), action, name);
    }

    /// For work that holds the caller to the permit's rules.
    public Permit admitUnderRules(Action action, Name name) {
        return admitUnderRules(action, name, null);
    }

    /// @param subject in whose place an administrator looks, if anyone's
    public Permit admitUnderRules(Action action, Name name, @Nullable Subject subject) {
        return viewers.admit(get(), subject, action, name);
    }

    public static Caller of(RoutingContext request) {
        return requireNonNull(request.get(KEY), "The request was not authenticated");
    }

    public static void set(RoutingContext request, Caller caller) {
        request.put(KEY, caller);
    }
}
