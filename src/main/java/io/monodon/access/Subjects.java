package io.monodon.access;

import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.db.Database;
import io.monodon.db.Rights;
import io.monodon.db.Sql;
import io.monodon.model.Caller;
import io.monodon.model.Subject;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Services, users, groups and roles, and who is in which role. Only administrators change them.
@Singleton
public final class Subjects {
    private static final String LIST = """
            SELECT name, groups, created, ARRAY(SELECT role FROM membership WHERE member = name ORDER BY role)
            FROM subject WHERE name > ? AND starts_with(name, ?)
                AND (?::text IS NULL OR EXISTS (SELECT FROM membership WHERE member = name AND role = ?))
            ORDER BY name LIMIT ?""";

    private static final String ENSURE = """
            WITH added AS (INSERT INTO subject (name) SELECT ? WHERE ? ON CONFLICT DO NOTHING) SELECT""";

    private static final String JOIN = """
            WITH added AS (INSERT INTO membership (member, role) VALUES (?, ?) ON CONFLICT DO NOTHING) SELECT""";

    private final Database database;
    private final Gatekeeper gatekeeper;

    public Subjects(Database database, Gatekeeper gatekeeper) {
        this.database = database;
        this.gatekeeper = gatekeeper;
    }

    /// @param groups those in a user's latest token
    public record Listed(String subject, List<String> groups, List<String> roles, Instant created) {}

    /// @param subjects the caller, and the groups and roles whose grants they have
    public record Me(String name, List<String> subjects, boolean administrator) {}

    public Me me(Caller caller) {
        gatekeeper.verify(caller);
        List<String> subjects = database
                .first(Rights.of(caller, Rights.ME + "SELECT subjects FROM me"), row -> Database.texts(row, 1))
                .orElseThrow()
                .stream()
                .distinct()
                .toList();
        return new Me(
                caller.name(),
                subjects,
                caller.isUnrestricted() || subjects.contains(Subject.ADMINISTRATORS.toString()));
    }

    public List<Listed> list(
            Caller caller, Subject.@Nullable Type type, @Nullable Subject role, String after, int limit) {
        gatekeeper.administer(caller);
        String roleName = role == null ? null : role.toString();
        return database.query(
                Sql.of(LIST, after, type == null ? "" : type.prefix(), roleName, roleName, limit),
                row -> new Listed(
                        row.getString(1), Database.texts(row, 2), Database.texts(row, 4), Database.instant(row, 3)));
    }

    /// Does nothing if it exists.
    public void create(Caller caller, Subject subject) {
        gatekeeper.administer(caller);
        AuditLog.apply(
                database,
                caller,
                "create_subject",
                null,
                subject.toString(),
                () -> missing(subject),
                Sql.of(ENSURE, subject.toString(), true));
    }

    /// Removes a subject with its keys, roles and grants. What it owned stays, under the owners above it.
    public void delete(Caller caller, Subject subject) {
        gatekeeper.administer(caller);
        if (subject.equals(Subject.ADMINISTRATORS)) {
            throw ErrorCode.INVALID_INPUT.error(subject + " cannot be deleted");
        }
        AuditLog.apply(
                database,
                caller,
                "delete_subject",
                null,
                subject.toString(),
                () -> missing(subject),
                Sql.of("DELETE FROM subject WHERE name = ?", subject.toString()));
    }

    public void join(Caller caller, Subject member, Subject role) {
        gatekeeper.administer(caller);
        if (role.type() != Subject.Type.ROLE || member.type() == Subject.Type.ROLE) {
            throw ErrorCode.INVALID_INPUT.error("Only a role has members, and they are services, users and groups");
        }
        AuditLog.apply(
                database,
                caller,
                "add_member",
                null,
                member + " to " + role,
                () -> ErrorCode.NOT_FOUND.error("Create both " + member + " and " + role + " first"),
                ensureIfExternal(member),
                Sql.of(JOIN, member.toString(), role.toString()));
    }

    public void leave(Caller caller, Subject member, Subject role) {
        gatekeeper.administer(caller);
        AuditLog.apply(
                database,
                caller,
                "remove_member",
                null,
                member + " from " + role,
                () -> ErrorCode.NOT_FOUND.error(member + " is not in " + role),
                Sql.of("DELETE FROM membership WHERE member = ? AND role = ?", member.toString(), role.toString()));
    }

    static Sql ensureIfExternal(Subject subject) {
        return Sql.of(ENSURE, subject.toString(), subject.isExternal());
    }

    static MonodonException missing(Subject subject) {
        return ErrorCode.NOT_FOUND.error(subject + " does not exist");
    }
}
