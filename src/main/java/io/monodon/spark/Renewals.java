package io.monodon.spark;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.spark.SparkEnv;
import org.apache.spark.rpc.RpcCallContext;
import org.apache.spark.rpc.RpcEndpoint;
import org.apache.spark.rpc.RpcEnv;
import org.apache.spark.util.RpcUtils;
import org.jspecify.annotations.Nullable;
import scala.PartialFunction;
import scala.reflect.ClassTag;
import scala.runtime.AbstractPartialFunction;
import scala.runtime.BoxedUnit;

/// Renews storage credentials for tasks. The key stays in the driver: a task holds a random handle, for which the
/// driver fetches those of one table, for as long as it runs.
final class Renewals implements RpcEndpoint {
    private static final String NAME = "monodon-renewals";
    private static final Map<Object, String> HANDLES = new ConcurrentHashMap<>();
    private static final Map<String, Supplier<Map<String, String>>> SOURCES = new ConcurrentHashMap<>();
    private static @Nullable RpcEnv serving;

    private final RpcEnv env;

    private Renewals(RpcEnv env) {
        this.env = env;
    }

    /// In the driver. Equal subjects share a handle, and the latest source serves it.
    static String offer(Object subject, Supplier<Map<String, String>> source) {
        serve(SparkEnv.get().rpcEnv());
        String handle = HANDLES.computeIfAbsent(subject, _ -> UUID.randomUUID().toString());
        SOURCES.put(handle, source);
        return handle;
    }

    private static synchronized void serve(RpcEnv env) {
        if (!env.equals(serving)) {
            env.setupEndpoint(NAME, new Renewals(env));
            serving = env;
        }
    }

    /// In any process.
    static Map<String, String> renew(String handle) {
        Supplier<Map<String, String>> here = SOURCES.get(handle);
        if (here != null) {
            return here.get();
        }
        SparkEnv spark = SparkEnv.get();
        return RpcUtils.makeDriverRef(NAME, spark.conf(), spark.rpcEnv())
                .askSync(handle, ClassTag.<Map<String, String>>apply(Map.class));
    }

    @Override
    public RpcEnv rpcEnv() {
        return env;
    }

    @Override
    public PartialFunction<Object, BoxedUnit> receiveAndReply(RpcCallContext call) {
        return new AbstractPartialFunction<>() {
            @Override
            public boolean isDefinedAt(Object handle) {
                return SOURCES.containsKey(handle);
            }

            @Override
            public BoxedUnit apply(Object handle) {
                // Spark's few dispatchers must not wait for the server.
                Thread.startVirtualThread(() -> answer(call, handle));
                return BoxedUnit.UNIT;
            }
        };
    }

    /// Only the JDK's classes travel, since Spark reads a message without the connector's.
    private static void answer(RpcCallContext call, Object handle) {
        try {
            call.reply(new HashMap<>(requireNonNull(SOURCES.get(handle), "the driver does not know the handle")
                    .get()));
        } catch (RuntimeException e) {
            call.sendFailure(new IllegalStateException("Storage credentials could not be renewed: " + e.getMessage()));
        }
    }
}
