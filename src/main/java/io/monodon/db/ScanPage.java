package io.monodon.db;

import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import io.quarkus.narayana.jta.QuarkusTransaction;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;

/// One reply of a scan plan. The first has the plan's id, and names the others.
@Entity
@Table(name = "scan_page")
public class ScanPage extends PanacheEntityBase {
    private static final Duration LIFETIME = Duration.ofHours(6);

    @Id
    public UUID id;

    @Column(name = "plan_id")
    public UUID planId;

    @Column(name = "entry_id")
    public UUID entryId;

    public byte[] reply;
    public Instant created;

    public static void save(UUID entryId, UUID planId, UUID id, byte[] reply) {
        var page = new ScanPage();
        page.id = id;
        page.planId = planId;
        page.entryId = entryId;
        page.reply = reply;
        page.created = Instant.now();
        QuarkusTransaction.requiringNew().run(() -> page.persist());
    }

    public static Optional<byte[]> replyOf(UUID entryId, UUID id) {
        return QuarkusTransaction.requiringNew()
                .call(() -> ScanPage.<ScanPage>findByIdOptional(id)
                        .filter(page -> page.entryId.equals(entryId))
                        .map(page -> page.reply));
    }

    /// Returns whether the table had such a plan.
    public static boolean deletePlan(UUID entryId, UUID planId) {
        return QuarkusTransaction.requiringNew()
                .call(() -> delete("planId = ?1 and entryId = ?2", planId, entryId) > 0);
    }

    public static void expire() {
        QuarkusTransaction.requiringNew()
                .run(() -> delete("created < ?1", Instant.now().minus(LIFETIME)));
    }
}
