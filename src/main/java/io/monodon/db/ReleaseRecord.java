package io.monodon.db;

import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.CollectionTable;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.MapKeyColumn;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.hibernate.annotations.OnDelete;
import org.hibernate.annotations.OnDeleteAction;

/// A release, with the version at which it pins each of its tables.
@Entity
@Table(name = "release")
public class ReleaseRecord extends PanacheEntityBase {
    @Id
    public String name;

    public String note;
    public String caller;

    @Column(insertable = false, updatable = false)
    public Instant created;

    /// Whether each of its tables has been given the tag.
    public boolean complete;

    /// A version of a Lance table's main branch, or the id of an Iceberg snapshot.
    @ElementCollection(fetch = FetchType.EAGER)
    @CollectionTable(name = "release_table", joinColumns = @JoinColumn(name = "release"))
    @MapKeyColumn(name = "entry_id")
    @Column(name = "version")
    @OnDelete(action = OnDeleteAction.CASCADE)
    public Map<UUID, Long> pins;

    public record Pin(String release, long version, boolean complete) {}

    /// The pins on a table, in the order of their releases.
    public static List<Pin> on(UUID table) {
        return Records.call(() -> find(
                        "select name, value(pin), complete from ReleaseRecord join pins pin where key(pin) = ?1 order by name",
                        table)
                .project(Pin.class)
                .list());
    }
}
