package io.monodon.api.admin;

import io.monodon.access.CurrentCaller;
import io.monodon.base.ErrorCode;
import io.monodon.db.NameSearch;
import io.monodon.model.Action;
import io.monodon.model.Name;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jboss.resteasy.reactive.RestQuery;

/// Searches the tree of names.
@Path("/api/v1/names")
@RunOnVirtualThread
public final class NamesResource {
    private static final int LONGEST_QUERY = 500;

    private final CurrentCaller caller;
    private final NameSearch names;

    NamesResource(CurrentCaller caller, NameSearch names) {
        this.caller = caller;
        this.names = names;
    }

    /// @param more whether further entries match
    public record Matches(List<EntryResource.Item> items, boolean more) {}

    @GET
    public Matches find(@RestQuery @DefaultValue("") String query, @RestQuery @DefaultValue("100") int limit) {
        var _ = caller.admit(Action.LIST, Name.ROOT);
        List<String> words = Stream.of(query.split("[\\s.`]+"))
                .filter(word -> !word.isEmpty())
                .distinct()
                .toList();
        if (words.isEmpty() || query.length() > LONGEST_QUERY || !Name.isStorable(query)) {
            throw ErrorCode.INVALID_INPUT.error(
                    "'query' must be part of a name, of up to " + LONGEST_QUERY + " characters");
        }
        Page<EntryResource.Item> page = Page.of(
                limit,
                count -> names.find(caller.get(), words, count).stream()
                        .map(match -> new EntryResource.Item(
                                match.name(), match.name().last(), match.kind()))
                        .toList(),
                EntryResource.Item::name);
        return new Matches(page.items(), page.next() != null);
    }
}
