package io.monodon.db;

import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.Basic;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.hibernate.annotations.DynamicUpdate;
import org.jspecify.annotations.Nullable;

/// A materialized view's definition. It is kept here, where those who can write the view's files cannot change it.
@Entity
@DynamicUpdate
@Table(name = "materialized_view")
public class ViewDefinition extends PanacheEntityBase {
    @Id
    public UUID entryId;

    /// The source of an incremental view. Null once that has been purged.
    public @Nullable UUID sourceId;

    /// The tables that a view reads which is refreshed in full, and null for an incremental one.
    public @Nullable List<UUID> sources;

    /// Each name in such a view's query, and beside it the table or view that it stands for.
    public @Nullable List<String> names;

    public @Nullable List<UUID> named;

    /// The columns that such a view takes from its query.
    public @Nullable List<String> columns;

    public String query;
    /// Changes whenever the view is given a query.
    public long revision;
    /// Whose grants read the source.
    public String owner;

    public boolean autoRefresh;

    /// The fingerprints of the parts that need no work. They can be many, so only [#settled(UUID)] reads them.
    @Basic(fetch = FetchType.LAZY)
    @Column(insertable = false)
    Set<Long> settled;

    /// Takes another's query, with all that ties it to its sources.
    public void takeQuery(ViewDefinition other) {
        query = other.query;
        sourceId = other.sourceId;
        sources = other.sources;
        names = other.names;
        named = other.named;
        columns = other.columns;
    }

    public boolean isIncremental() {
        return sources == null;
    }

    /// The tables that it reads. One that has been purged is null, or names nothing.
    public List<@Nullable UUID> allSources() {
        return sources == null ? Collections.singletonList(sourceId) : new ArrayList<>(sources);
    }

    /// The views that read a table. It needs a transaction.
    public static List<ViewDefinition> reading(UUID table) {
        return list("sourceId = ?1 or array_contains(sources, ?1)", table);
    }

    public static Optional<ViewDefinition> of(UUID view) {
        return Records.find(ViewDefinition.class, view);
    }

    public static List<ViewDefinition> in(UUID namespace) {
        return Records.call(() -> list("entryId in (select id from EntryRecord where parentId = ?1)", namespace));
    }

    public static Set<Long> settled(UUID view) {
        return Records.call(() ->
                        ViewDefinition.<ViewDefinition>findByIdOptional(view).map(found -> found.settled))
                .orElse(Set.of());
    }

    public static void settle(UUID view, Set<Long> fingerprints) {
        var _ = Records.write(() ->
                ViewDefinition.<ViewDefinition>findByIdOptional(view).ifPresent(found -> found.settled = fingerprints));
    }
}
