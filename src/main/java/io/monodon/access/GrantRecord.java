package io.monodon.access;

import io.monodon.model.Privilege;
import io.monodon.model.Subject;
import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Table;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// A subject's privilege on an entry, and on everything below it.
@Entity
@Table(name = "privilege")
class GrantRecord extends PanacheEntityBase {
    @Embeddable
    record Key(
            UUID entryId,
            String subject,
            @Enumerated(EnumType.STRING) Privilege privilege) {}

    @EmbeddedId
    Key key;

    /// As [RuledGrant] writes it; null for the whole of each table.
    @Nullable
    String rule;

    /// An entry has one owner, so `OWN` passes from whoever had it.
    static void ensure(UUID entry, Subject subject, Privilege privilege, @Nullable String rule) {
        if (privilege != Privilege.OWN
                || update(
                                "key.subject = ?1 where key.entryId = ?2 and key.privilege = ?3",
                                subject.toString(),
                                entry,
                                privilege)
                        == 0) {
            var wanted = new GrantRecord();
            wanted.key = new Key(entry, subject.toString(), privilege);
            wanted.rule = rule;
            getSession().merge(wanted);
        }
    }
}
