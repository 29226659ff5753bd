package io.monodon.db;

import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.Basic;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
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

    /// Null once the source has been purged.
    public @Nullable UUID sourceId;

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
