package io.monodon.testing;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.PoolOptions;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/// An HTTP proxy on loopback that counts and delays requests, and fails the next ones in chosen ways.
public final class FaultyProxy implements AutoCloseable {
    public enum Fault {
        /// Answers 503 without passing the request on.
        BUSY,
        /// Answers 409 without passing the request on.
        CONFLICT,
        /// Passes the request on, and closes the connection instead of answering.
        LOST_REPLY,
        /// Closes the connection halfway through the reply's body.
        CUT_BODY,
        /// Answers 200 without passing the request on.
        PRETEND
    }

    private final Vertx vertx = Vertx.vertx();
    private final HttpClient client = vertx.createHttpClient(new PoolOptions().setHttp1MaxSize(64));
    private final Queue<Fault> faults = new ConcurrentLinkedQueue<>();
    private final AtomicInteger requests = new AtomicInteger();
    private final AtomicInteger inFlight = new AtomicInteger();
    private final AtomicInteger mostInFlight = new AtomicInteger();
    private final AtomicLong healthy = new AtomicLong(Long.MAX_VALUE);
    private final int targetPort;
    private final int port;

    public FaultyProxy(int targetPort, Duration latency) {
        this.targetPort = targetPort;
        port = vertx.createHttpServer()
                .requestHandler(request -> {
                    requests.incrementAndGet();
                    mostInFlight.accumulateAndGet(inFlight.incrementAndGet(), Math::max);
                    request.body()
                            .onSuccess(body -> vertx.setTimer(Math.max(1, latency.toMillis()), _ -> {
                                inFlight.decrementAndGet();
                                serve(request, body, healthy.getAndDecrement() > 0 ? faults.poll() : Fault.BUSY);
                            }));
                })
                .listen(0, "127.0.0.1")
                .toCompletionStage()
                .toCompletableFuture()
                .join()
                .actualPort();
    }

    public String url() {
        return "http://127.0.0.1:" + port;
    }

    public void failNext(Fault... next) {
        faults.addAll(List.of(next));
    }

    /// Answers 503 to every request after so many more, until [#recover].
    public void failAfter(long count) {
        healthy.set(count);
    }

    public void recover() {
        failAfter(Long.MAX_VALUE);
    }

    /// The number of requests that some work makes.
    public int count(Runnable work) {
        requests.set(0);
        mostInFlight.set(0);
        work.run();
        return requests.get();
    }

    /// The most requests that overlapped in the last [#count].
    public int mostInFlight() {
        return mostInFlight.get();
    }

    private void serve(HttpServerRequest request, Buffer body, Fault fault) {
        switch (fault) {
            case BUSY -> request.response().setStatusCode(503).end();
            case CONFLICT -> request.response().setStatusCode(409).end();
            case PRETEND -> request.response().end();
            case null, default ->
                client.request(request.method(), targetPort, "127.0.0.1", request.uri())
                        .compose(forward -> {
                            forward.headers().setAll(request.headers());
                            return forward.send(body).compose(reply -> relay(request, reply, fault));
                        })
                        .onFailure(_ -> request.connection().close());
        }
    }

    private static Future<Void> relay(HttpServerRequest request, HttpClientResponse reply, Fault fault) {
        return reply.body().compose(body -> {
            request.response().setStatusCode(reply.statusCode()).headers().setAll(reply.headers());
            return switch (fault) {
                case LOST_REPLY -> request.connection().close();
                case CUT_BODY ->
                    request.response()
                            .write(body.slice(0, body.length() / 2))
                            .compose(_ -> request.connection().close());
                case null, default -> request.response().end(body);
            };
        });
    }

    @Override
    public void close() {
        vertx.close().toCompletionStage().toCompletableFuture().join();
    }
}
