package io.monodon.api.lance;

import io.monodon.base.ErrorCode;
import io.monodon.lance.table.Snapshot;
import io.monodon.model.Action;
import io.monodon.model.Body;
import io.monodon.tables.lance.LanceTables;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;

/// Tells the SDK that a table takes no LSM writes, which it asks before it builds a permutation.
@Path("/v1")
@RunOnVirtualThread
@Answered
public class WriteSpecResource {
    private static final String WRITE_AHEAD_LOG = "__lance_mem_wal";

    private final LanceTables tables;

    WriteSpecResource(LanceTables tables) {
        this.tables = tables;
    }

    @POST
    @Path("table/{id}/get_lsm_write_spec")
    public Object lsm(Call call) {
        return none(call, "lsm_write_spec");
    }

    /// The same question, as the SDK names it from 0.41.
    @POST
    @Path("table/{id}/get_rte_spec")
    public Object rte(Call call) {
        return none(call, "rte_spec");
    }

    private Object none(Call call, String field) {
        Snapshot snapshot = call.read(tables.openUnderRules(call.target(), Action.DESCRIBE), call.body());
        if (snapshot.manifest().indexes().stream()
                .anyMatch(index -> index.getName().equals(WRITE_AHEAD_LOG))) {
            throw ErrorCode.UNSUPPORTED.error(
                    "Another writer has turned on LSM writes for this table, and Monodon does not read their log");
        }
        return Body.reply().putNull(field);
    }
}
