package io.monodon.access;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.db.Database;
import io.monodon.db.Records;
import io.monodon.db.Rights;
import io.monodon.db.Sql;
import io.monodon.model.Caller;
import io.monodon.model.Subject;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Services, users, groups and roles, and who is in which role. Only administrators change them.
@Singleton
public record Subjects(Database database, Gatekeeper gatekeeper) {
    private static final String LIST = """
            from SubjectRecord listed where name > ?1 and name like ?2
            and (?3 is null or exists (from Membership where key.member = listed.name and key.role = ?3)) order by name""";

    /// Each grant that goes with it is logged under its entry.
    private static final String DELETE = """
            WITH gone AS (DELETE FROM subject WHERE name = ? RETURNING name),
            logged AS (
                INSERT INTO audit_event (caller, action, object, allowed, outcome, detail)
                SELECT ?, 'remove_grant', name_id(name_of(entry_id)), true, 'DONE',
                    privilege || ' from ' || subject || ', which was deleted'
                FROM gone JOIN privilege ON subject = gone.name)
            SELECT FROM gone""";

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

    /// A caller with the grants of a subject, for an administrator to see what that one would. A user has the groups
    /// and
    /// claims of their latest token.
    public Caller standIn(Caller caller, Subject subject) {
        gatekeeper.administer(caller);
        if (!subject.isExternal() && !Records.call(() -> SubjectRecord.exists(subject))) {
            throw missing(subject);
        }
        return new Caller(subject.toString());
    }

    public List<Listed> list(
            Caller caller, Subject.@Nullable Type type, @Nullable Subject role, String after, int limit) {
        gatekeeper.administer(caller);
        String pattern = (type == null ? "" : type.prefix()) + "%";
        return Records.call(() -> {
            List<SubjectRecord> page = SubjectRecord.find(LIST, after, pattern, Objects.toString(role, null))
                    .page(0, limit)
                    .list();
            List<String> names = page.stream().map(subject -> subject.name).toList();
            Map<String, List<String>> roles =
                    Membership.<Membership>list("key.member in ?1 order by key.role", names).stream()
                            .collect(groupingBy(row -> row.key.member(), mapping(row -> row.key.role(), toList())));
            return page.stream()
                    .map(row -> new Listed(row.name, row.groups, roles.getOrDefault(row.name, List.of()), row.created))
                    .toList();
        });
    }

    /// Does nothing if it exists.
    public void create(Caller caller, Subject subject) {
        gatekeeper.administer(caller);
        AuditLog.apply(
                caller,
                "create_subject",
                null,
                subject.toString(),
                () -> missing(subject),
                () -> SubjectRecord.ensure(subject));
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
                Sql.of(DELETE, subject.toString(), caller.name()));
    }

    public void join(Caller caller, Subject member, Subject role) {
        gatekeeper.administer(caller);
        if (role.type() != Subject.Type.ROLE || member.type() == Subject.Type.ROLE) {
            throw ErrorCode.INVALID_INPUT.error("Only a role has members, and they are services, users and groups");
        }
        AuditLog.apply(
                caller,
                "add_member",
                null,
                member + " to " + role,
                () -> ErrorCode.NOT_FOUND.error("Create both " + member + " and " + role + " first"),
                () -> {
                    SubjectRecord.ensureIfExternal(member);
                    Membership.ensure(member, role);
                });
    }

    public void leave(Caller caller, Subject member, Subject role) {
        gatekeeper.administer(caller);
        AuditLog.apply(
                caller,
                "remove_member",
                null,
                member + " from " + role,
                () -> ErrorCode.NOT_FOUND.error(member + " is not in " + role),
                () -> Records.expectRows(
                        Membership.delete("key", new Membership.Key(member.toString(), role.toString()))));
    }

    static MonodonException missing(Subject subject) {
        return ErrorCode.NOT_FOUND.error(subject + " does not exist");
    }
}
