package io.monodon.access;

import io.monodon.model.Subject;
import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.List;

/// A service, user, group or role that the catalog knows.
@Entity
@Table(name = "subject")
class SubjectRecord extends PanacheEntityBase {
    @Id
    String name;

    /// Those in a user's latest token, which the [Authenticator] notes.
    @Column(insertable = false, updatable = false)
    List<String> groups;

    /// As [Claims] writes them.
    @Column(insertable = false, updatable = false)
    String claims;

    @Column(insertable = false, updatable = false)
    Instant created;

    static boolean exists(Subject subject) {
        return findById(subject.toString()) != null;
    }

    /// Adds a subject unless it exists.
    static void ensure(Subject subject) {
        if (!exists(subject)) {
            var added = new SubjectRecord();
            added.name = subject.toString();
            added.persistAndFlush();
        }
    }

    static void ensureIfExternal(Subject subject) {
        if (subject.isExternal()) {
            ensure(subject);
        }
    }
}
