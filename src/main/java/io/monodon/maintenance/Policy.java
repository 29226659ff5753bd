package io.monodon.maintenance;

import io.monodon.base.ErrorCode;
import io.monodon.lance.table.FragmentWriter;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// How tables are maintained. A setting that is null is inherited.
///
/// @param enabled whether maintenance runs unasked; without it, only on Lance tables made here with stable row ids
/// @param skip the steps that do not run unasked
/// @param keepFor how long a version stays once another has replaced it
/// @param keepVersions how many of a branch's newest versions stay, whatever their age
/// @param orphanAge how old a file that no version names must be before it is deleted
/// @param targetRows the size of a full Lance fragment
public record Policy(
        @Nullable Boolean enabled,
        @Nullable Set<Step> skip,
        @Nullable Duration keepFor,
        @Nullable Integer keepVersions,
        @Nullable Duration orphanAge,
        @Nullable Integer targetRows) {
    public static final Policy NONE = new Policy(null, null, null, null, null, null);

    /// Writers outside the server stage files unseen, so this is all the time that they have to commit.
    private static final Duration LEAST_ORPHAN_AGE = Duration.ofHours(1);

    private static final Duration LONGEST = Duration.ofDays(36_500);
    private static final Duration WEEK = Duration.ofDays(7);

    public Policy {
        demand(keepFor, Duration.ZERO, LONGEST, "'keep_for' must be from PT0S to P36500D");
        demand(orphanAge, LEAST_ORPHAN_AGE, LONGEST, "'orphan_age' must be from PT1H to P36500D");
        demand(keepVersions, 1, Integer.MAX_VALUE, "'keep_versions' must be at least 1");
        demand(targetRows, 2, FragmentWriter.FULL_ROWS, "'target_rows' must be from 2 to " + FragmentWriter.FULL_ROWS);
    }

    private static <T extends Comparable<T>> void demand(@Nullable T value, T least, T most, String message) {
        if (value != null && (value.compareTo(least) < 0 || value.compareTo(most) > 0)) {
            throw ErrorCode.INVALID_INPUT.error(message);
        }
    }

    /// This policy, with its gaps filled from another.
    Policy over(Policy other) {
        return new Policy(
                enabled != null ? enabled : other.enabled,
                skip != null ? skip : other.skip,
                keepFor != null ? keepFor : other.keepFor,
                keepVersions != null ? keepVersions : other.keepVersions,
                orphanAge != null ? orphanAge : other.orphanAge,
                targetRows != null ? targetRows : other.targetRows);
    }

    /// A policy without gaps.
    public record Effective(
            boolean enabled, Set<Step> skip, Duration keepFor, int keepVersions, Duration orphanAge, int targetRows) {}

    Effective orDefaults(boolean enabledByDefault) {
        return new Effective(
                Objects.requireNonNullElse(enabled, enabledByDefault),
                Objects.requireNonNullElse(skip, Set.of()),
                Objects.requireNonNullElse(keepFor, WEEK),
                Objects.requireNonNullElse(keepVersions, 1),
                Objects.requireNonNullElse(orphanAge, WEEK),
                Objects.requireNonNullElse(targetRows, FragmentWriter.FULL_ROWS));
    }
}
