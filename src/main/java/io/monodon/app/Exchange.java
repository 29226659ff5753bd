package io.monodon.app;

import static java.util.Objects.requireNonNull;

import io.monodon.http.Requests;
import io.monodon.requests.Admission;
import io.monodon.requests.Observation;
import io.monodon.requests.Traces;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.RoutingContext;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// One HTTP request from its arrival to its end.
final class Exchange {
    private final RoutingContext context;
    private final Observation observation;
    private final List<Consumer<@Nullable Integer>> endings = new ArrayList<>();
    private boolean over;
    private volatile Admission.@Nullable Admitted admitted;

    private Exchange(RoutingContext context, Traces traces) {
        this.context = context;
        observation = new Observation(Requests.headers(context.request()), traces);
        context.response().putHeader(Observation.ID_HEADER, observation.id());
        context.addHeadersEndHandler(_ -> {
            if (context.response().getStatusCode() == Refusal.OVERLOADED.status()) {
                context.response().putHeader(HttpHeaders.RETRY_AFTER, "1");
            }
        });
        context.addEndHandler(_ -> end());
    }

    static void begin(RoutingContext context, Traces traces) {
        context.put(Exchange.class.getName(), new Exchange(context, traces));
    }

    static Exchange of(RoutingContext context) {
        return requireNonNull(context.get(Exchange.class.getName()));
    }

    /// Calls `ending` once, with the reply's status, or with null if the client left first.
    void whenOver(Consumer<@Nullable Integer> ending) {
        synchronized (endings) {
            if (!over) {
                endings.add(ending);
                return;
            }
        }
        ending.accept(null);
    }

    void admit(Admission.Admitted request) {
        admitted = request;
        context.put(Admission.Admitted.class.getName(), request);
        context.addHeadersEndHandler(_ -> {
            if (!context.response().isChunked()) {
                request.endTurn();
            }
        });
    }

    String request() {
        return context.request().method() + " " + context.request().path();
    }

    /// Names the route and waits for the request's turn, on the thread that is about to serve it.
    /// Returns false if the client has left the queue.
    boolean enter(String route) {
        observation.enter(route);
        Admission.Admitted request = admitted;
        return request == null || !Thread.currentThread().isVirtual() || request.awaitTurn();
    }

    private void end() {
        synchronized (endings) {
            if (over) {
                return;
            }
            over = true;
        }
        Integer answered = context.response().headWritten() ? context.response().getStatusCode() : null;
        endings.forEach(ending -> ending.accept(answered));
        observation.end(context.request().method().name(), context.request().path(), answered);
    }
}
