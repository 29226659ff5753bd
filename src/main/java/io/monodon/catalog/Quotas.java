package io.monodon.catalog;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.monodon.access.AuditLog;
import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.db.Database;
import io.monodon.db.Sql;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Entry;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Keeps the quotas of namespaces. The database refuses one table too many by itself, and [ByteQuotas] checks bytes.
@Singleton
public record Quotas(Database database, Gatekeeper gatekeeper, ByteQuotas bytes) {
    private static final String SET = """
            INSERT INTO quota VALUES (?, ?::bigint, ?::bigint)
            ON CONFLICT (entry_id) DO UPDATE SET max_bytes = excluded.max_bytes, max_tables = excluded.max_tables""";

    private static final String CLEAR = "WITH gone AS (DELETE FROM quota WHERE entry_id = ?) SELECT";

    private static final String ABOVE = """
            SELECT name_id(name_of(entry_id)), max_bytes, max_tables FROM quota
            WHERE entry_id = ANY (lineage(?)) ORDER BY cardinality(name_of(entry_id)) DESC""";

    /// What is null has no limit.
    public record Quota(@Nullable Long maxBytes, @Nullable Long maxTables) {
        public Quota {
            if ((maxBytes != null && maxBytes < 0) || (maxTables != null && maxTables < 0)) {
                throw ErrorCode.INVALID_INPUT.error("'max_bytes' and 'max_tables' cannot be negative");
            }
        }
    }

    public record Placed(Name on, @JsonUnwrapped Quota quota) {}

    /// The quotas that hold for an entry, the nearest first.
    public List<Placed> above(Permit permit) {
        return database.query(
                Sql.of(ABOVE, permit.entry().id()),
                row -> new Placed(
                        Name.fromString(row.getString(1)),
                        new Quota(row.getObject(2, Long.class), row.getObject(3, Long.class))));
    }

    /// Replaces a namespace's quota. That takes an administrator, since an owner could lift their own.
    public void set(Caller caller, Name namespace, Quota quota) {
        gatekeeper.administer(caller);
        Entry entry = gatekeeper.admit(caller, Action.ADMINISTER, namespace).entry();
        if (entry.kind() != Kind.NAMESPACE) {
            throw ErrorCode.INVALID_INPUT.error("A quota is set on a namespace, which " + namespace + " is not");
        }
        AuditLog.apply(
                database,
                caller,
                "set_quota",
                namespace,
                "max_bytes %s, max_tables %s"
                        .formatted(Objects.toString(quota.maxBytes, "none"), Objects.toString(quota.maxTables, "none")),
                () -> Kind.NAMESPACE.missing(namespace),
                quota.equals(new Quota(null, null))
                        ? Sql.of(CLEAR, entry.id())
                        : Sql.of(SET, entry.id(), quota.maxBytes, quota.maxTables));
        bytes.refresh();
    }
}
