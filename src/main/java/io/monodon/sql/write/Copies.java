package io.monodon.sql.write;

import io.monodon.access.Permit;
import io.monodon.base.Rollback;
import io.monodon.db.WrittenFrom;
import io.monodon.sql.query.Plan;
import jakarta.inject.Singleton;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/// Records what a statement reads before it commits to a table, so that an erasure learns of every copy.
@Singleton
record Copies(WrittenFrom links) {
    /// @param write is lent something to call with each query whose values it stores, before it commits them
    /// @param linked whether the table still needs the links, given the result
    <T> T into(Permit table, Function<Consumer<Plan>, T> write, Predicate<T> linked) {
        UUID id = table.entry().id();
        var noted = new HashSet<UUID>();
        Consumer<Plan> note = plan -> {
            Set<UUID> sources = plan.tables().stream()
                    .map(read -> read.permit().entry().id())
                    .filter(source -> !source.equals(id) && !noted.contains(source))
                    .collect(Collectors.toSet());
            if (!sources.isEmpty()) {
                links.add(id, sources);
                noted.addAll(sources);
            }
        };
        T result = Rollback.committing(() -> write.apply(note), () -> links.remove(id, noted));
        if (!linked.test(result)) {
            links.remove(id, noted);
        }
        return result;
    }
}
