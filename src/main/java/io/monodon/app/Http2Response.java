package io.monodon.app;

import io.quarkus.vertx.http.runtime.filters.AbstractResponseWrapper;
import io.vertx.core.AsyncResult;
import io.vertx.core.Handler;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.http.StreamResetException;
import org.jspecify.annotations.Nullable;

/// Keeps a stream that either side has reset from closing its connection, which other requests share.
final class Http2Response extends AbstractResponseWrapper {
    private volatile boolean reset;

    Http2Response(HttpServerResponse response) {
        super(response);
    }

    @Override
    public boolean reset(long code) {
        reset = true;
        return super.reset(code);
    }

    /// Quarkus closes the connection if it cannot finish a reply that looks open, as one does until its reset is sent.
    @Override
    public boolean closed() {
        return reset || super.closed();
    }

    /// Quarkus's handler would close the connection. Any failure closes the stream, which wakes those who wait.
    @Override
    public HttpServerResponse exceptionHandler(@Nullable Handler<Throwable> handler) {
        return this;
    }

    /// Vert.x closes the connection when a write fails that has no handler for its outcome.
    @Override
    public void write(Buffer bytes, @Nullable Handler<AsyncResult<Void>> outcome) {
        super.write(bytes, outcome == null ? freeing(bytes) : outcome);
    }

    @Override
    public void end(Buffer bytes, @Nullable Handler<AsyncResult<Void>> outcome) {
        super.end(bytes, outcome == null ? freeing(bytes) : outcome);
    }

    @Override
    public void end(@Nullable Handler<AsyncResult<Void>> outcome) {
        super.end(outcome == null ? _ -> {} : outcome);
    }

    /// Netty frees what it cannot send, but what follows the server's own reset never gets that far.
    @SuppressWarnings("deprecation")
    private static Handler<AsyncResult<Void>> freeing(Buffer bytes) {
        return outcome -> {
            if (outcome.cause() instanceof StreamResetException) {
                bytes.getByteBuf().release();
            }
        };
    }
}
