package io.monodon.db;

import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;

/// One reply of a scan plan. The first has the plan's id, and names the others.
@Entity
public class ScanPage extends PanacheEntityBase {
    private static final Duration LIFETIME = Duration.ofHours(6);

    @Id
    UUID id;

    UUID planId;

    UUID entryId;

    byte[] reply;
    Instant created;

    public static void save(UUID entryId, UUID planId, UUID id, byte[] reply) {
        var page = new ScanPage();
        page.id = id;
        page.planId = planId;
        page.entryId = entryId;
        page.reply = reply;
        page.created = Instant.now();
        Records.write(page::persist).known("the scan was planned");
    }

    public static Optional<byte[]> replyOf(UUID entryId, UUID id) {
        return Records.find(ScanPage.class, id)
                .filter(page -> page.entryId.equals(entryId))
                .map(page -> page.reply);
    }

    /// Returns whether the table had such a plan.
    public static boolean deletePlan(UUID entryId, UUID planId) {
        return Records.call(() -> delete("planId = ?1 and entryId = ?2", planId, entryId)) > 0;
    }

    public static void expire() {
        var _ = Records.write(() -> delete("created < ?1", Instant.now().minus(LIFETIME)));
    }
}
