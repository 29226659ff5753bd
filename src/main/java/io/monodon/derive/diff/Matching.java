package io.monodon.derive.diff;

import java.util.Comparator;
import java.util.List;

/// The rows that two versions do not share. Any other row has the same address in both.
///
/// @param before reads in the columns of the version after
/// @param gone the rows that only the version before has
/// @param matches in the order of the version after
/// @param movedByValue how many rows without an id have been found again at another address
public record Matching(
        VersionRows before, VersionRows after, Places gone, List<Match> matches, Places added, long movedByValue) {
    public Matching {
        matches =
                matches.stream().sorted(Comparator.comparingLong(Match::after)).toList();
    }

    /// How many matched rows must be compared.
    long suspects() {
        return matches.stream()
                .filter(match -> !match.suspects().isEmpty())
                .mapToLong(Match::length)
                .sum();
    }

    Matching with(Places otherGone, List<Match> otherMatches, Places otherAdded) {
        return new Matching(before, after, otherGone, otherMatches, otherAdded, movedByValue);
    }
}
