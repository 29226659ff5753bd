package io.monodon.api.lance;

import io.monodon.base.ErrorCode;
import io.monodon.model.Body;
import io.monodon.tables.lance.Target;
import io.monodon.tables.lance.Transactions;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.util.List;
import java.util.Map;

/// Transactions. An id is a table's id followed by the transaction's.
@Path("/v1")
@RunOnVirtualThread
@Answered
public class TransactionResource {
    private final Transactions transactions;

    TransactionResource(Transactions transactions) {
        this.transactions = transactions;
    }

    private enum Status {
        QUEUED,
        RUNNING,
        SUCCEEDED,
        FAILED,
        CANCELED
    }

    private enum Mode {
        OVERWRITE,
        SKIP,
        FAIL
    }

    @POST
    @Path("transaction/{id}/describe")
    public Object describe(Call call) {
        return reply(transactions.describe(table(call), call.id().last()));
    }

    @POST
    @Path("transaction/{id}/alter")
    public Object alter(Call call) {
        List<Body> actions = call.body().objects("actions");
        return reply(transactions.alter(
                table(call), call.id().last(), properties -> actions.forEach(action -> apply(action, properties))));
    }

    private static void apply(Body action, Map<String, String> properties) {
        String kind = action.oneOf("setStatusAction", "setPropertyAction", "unsetPropertyAction");
        Body body = action.object(kind);
        if (kind.equals("setStatusAction")) {
            if (Call.choice("status", body.text("status"), Status.class) != Status.SUCCEEDED) {
                throw ErrorCode.INVALID_STATE.error("The transaction has succeeded, and that is final");
            }
            return;
        }
        boolean set = kind.equals("setPropertyAction");
        String key = body.text("key");
        Mode mode = body.findText("mode")
                .map(text -> Call.choice("mode", text, Mode.class))
                .orElse(Mode.OVERWRITE);
        if (mode == Mode.FAIL && properties.containsKey(key) == set) {
            throw ErrorCode.INVALID_STATE.error("Property '" + key + (set ? "' is already set" : "' is not set"));
        }
        if (!set) {
            properties.remove(key);
        } else if (mode != Mode.SKIP || !properties.containsKey(key)) {
            properties.put(key, body.text("value"));
        }
    }

    private static Target table(Call call) {
        if (call.id().parts().size() < 2) {
            throw ErrorCode.TRANSACTION_NOT_FOUND.error(
                    "A transaction's id is its table's id, the delimiter, and a transaction_id or version");
        }
        return new Target(
                call.caller(), call.name().parent(), call.findText("branch").orElse(null));
    }

    private static Map<String, Object> reply(Map<String, String> properties) {
        return Map.of("status", "Succeeded", "properties", properties);
    }
}
