package io.monodon.changes;

import static java.util.Objects.requireNonNull;

import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.db.Records;
import io.monodon.model.Action;
import io.monodon.model.Kind;
import io.monodon.model.Privilege;
import io.monodon.tables.read.TableChanges;
import io.monodon.tables.read.TableReads;
import io.monodon.tables.read.VersionName;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Named positions in the feeds of tables. Cleanup keeps the versions from a consumer's position on, but each only
/// until
/// `holdFor` after it was replaced. So no consumer, however it is renewed, holds a version for longer than that.
@Singleton
public record Consumers(TableReads reads) {
    private static final Duration USUAL_HOLD = Duration.ofDays(14);
    private static final Duration LONGEST_HOLD = Duration.ofDays(30);
    private static final int MOST_OF_A_TABLE = 100;
    private static final Pattern NAME = Pattern.compile("[\\w][\\w.-]{0,127}");

    /// @param position as `from` takes it
    public record Consumer(String name, String position, Duration holdFor, String owner, Instant updated) {
        private static Consumer of(ConsumerRecord row) {
            return new Consumer(
                    row.key.name(),
                    VersionName.at(row.branch, row.version).label(),
                    Duration.ofSeconds(row.holdSeconds),
                    row.owner,
                    row.updated);
        }
    }

    /// Cleanup keeps the versions of a branch from `version` on that were replaced after `since`.
    ///
    /// @param branch null for main, and for an Iceberg table
    public record Hold(@Nullable String branch, long version, Instant since) {}

    public List<Consumer> list(Permit table) {
        table.require(Action.DESCRIBE);
        UUID id = idOf(table);
        return Records.call(() -> ConsumerRecord.of(id)).stream()
                .map(Consumer::of)
                .toList();
    }

    /// Makes a consumer, or moves it.
    ///
    /// @param holdFor null to leave it as it is
    public Consumer put(Permit table, String name, VersionName position, @Nullable Duration holdFor) {
        if (!NAME.matcher(name).matches()) {
            throw ErrorCode.INVALID_INPUT.error(
                    "A consumer's name has up to 128 letters, digits and underscores, and after the first dots and hyphens");
        }
        if (holdFor != null && (holdFor.isNegative() || holdFor.compareTo(LONGEST_HOLD) > 0)) {
            throw ErrorCode.INVALID_INPUT.error("'hold_for' must be from PT0S to P" + LONGEST_HOLD.toDays() + "D");
        }
        TableChanges at = reads.changes(
                table, position, Objects.equals(position.version(), 0L) ? null : position, List.of(), null);
        var key = new ConsumerRecord.Key(idOf(table), name);
        return Consumer.of(Records.call(() -> {
            ConsumerRecord row = ConsumerRecord.findById(key);
            if (row == null) {
                row = create(key, table);
            }
            checkOwner(table, row);
            row.branch = at.from().branch();
            row.version = requireNonNull(at.from().version());
            row.committed = at.fromCommitted().toEpochMilli();
            row.holdSeconds = holdFor == null ? row.holdSeconds : holdFor.toSeconds();
            row.updated = Records.now();
            row.persist();
            return row;
        }));
    }

    private static ConsumerRecord create(ConsumerRecord.Key key, Permit table) {
        if (ConsumerRecord.of(key.entryId()).size() >= MOST_OF_A_TABLE) {
            throw ErrorCode.LIMIT_EXCEEDED.error(
                    "The table has reached the limit of " + MOST_OF_A_TABLE + " consumers");
        }
        var row = new ConsumerRecord();
        row.key = key;
        row.owner = table.caller().name();
        row.holdSeconds = USUAL_HOLD.toSeconds();
        return row;
    }

    public void delete(Permit table, String name) {
        table.require(Action.DESCRIBE);
        ConsumerRecord row = find(table, name);
        checkOwner(table, row);
        Records.write(() -> ConsumerRecord.deleteById(row.key)).known("the consumer was deleted");
    }

    /// The changes since a consumer's position, which this does not move.
    public TableChanges changes(
            Permit table,
            String name,
            @Nullable VersionName to,
            @Nullable List<String> columns,
            @Nullable String filter) {
        ConsumerRecord row = find(table, name);
        TableChanges changes = reads.changes(table, VersionName.at(row.branch, row.version), to, columns, filter);
        if (changes.fromCommitted().toEpochMilli() != row.committed) {
            throw ErrorCode.VERSION_NOT_FOUND.error(
                    "The branch of consumer '" + name + "' has been deleted and made again. Start again from 0");
        }
        return changes;
    }

    public static List<Hold> holds(UUID table) {
        return Records.call(() -> {
            Instant now = Instant.now();
            return ConsumerRecord.of(table).stream()
                    .filter(row -> row.version != 0)
                    .map(row -> new Hold(row.branch, row.version, now.minusSeconds(row.holdSeconds)))
                    .toList();
        });
    }

    private static UUID idOf(Permit table) {
        return table.find(Kind.ICEBERG_TABLE)
                .orElseGet(() -> table.entry(Kind.LANCE_TABLE))
                .id();
    }

    private static ConsumerRecord find(Permit table, String name) {
        return Optional.of(new ConsumerRecord.Key(idOf(table), name))
                .filter(_ -> NAME.matcher(name).matches())
                .flatMap(key -> Records.find(ConsumerRecord.class, key))
                .orElseThrow(() -> ErrorCode.NOT_FOUND.error(table.name() + " has no consumer '" + name + "'"));
    }

    private static void checkOwner(Permit table, ConsumerRecord row) {
        if (!row.owner.equals(table.caller().name())) {
            table.demand(Action.ALTER, Privilege.MANAGE);
        }
    }
}
