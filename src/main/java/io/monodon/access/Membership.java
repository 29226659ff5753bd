package io.monodon.access;

import io.monodon.model.Subject;
import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;

/// A subject's place in a role.
@Entity
class Membership extends PanacheEntityBase {
    @Embeddable
    record Key(String member, String role) {}

    @EmbeddedId
    Key key;

    static void ensure(Subject member, Subject role) {
        var wanted = new Membership();
        wanted.key = new Key(member.toString(), role.toString());
        getSession().merge(wanted);
    }
}
