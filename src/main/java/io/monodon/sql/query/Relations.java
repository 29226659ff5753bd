package io.monodon.sql.query;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Entry;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import io.monodon.sql.catalog.InformationSchema;
import io.monodon.sql.pool.Source;
import io.monodon.sql.text.SqlText;
import io.monodon.tables.read.JointReads;
import io.monodon.tables.read.TableChanges;
import io.monodon.tables.read.TableReads;
import io.monodon.tables.read.TableSnapshot;
import io.monodon.tables.read.VersionName;
import jakarta.inject.Singleton;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Finds what a name in a query stands for.
@Singleton
public record Relations(
        Gatekeeper gatekeeper, JointReads reads, TableReads tables, IcebergViews views, InformationSchema information) {
    sealed interface Relation {}

    record Stored(Permit permit) implements Relation {}

    /// @param scope where the names in its query lie
    record View(Name name, SqlText query, Scope scope) implements Relation {}

    /// Rows that the server makes.
    record Listed(Source source) implements Relation {}

    Relation find(Caller caller, Name written, Scope scope) {
        Source listing = information.find(caller, written).orElse(null);
        if (listing != null) {
            return new Listed(listing);
        }
        Permit permit = gatekeeper.underRules().admit(caller, Action.READ, scope.resolve(written));
        return switch (permit.find().map(Entry::kind).orElse(Kind.NAMESPACE)) {
            case LANCE_TABLE, ICEBERG_TABLE -> new Stored(permit);
            case ICEBERG_VIEW -> views.open(permit);
            case GENERIC_TABLE ->
                throw ErrorCode.UNSUPPORTED.error(permit.name() + " is neither a Lance nor an Iceberg table");
            case NAMESPACE -> throw Kind.LANCE_TABLE.missing(permit.name());
        };
    }

    TableChanges changes(Permit table, VersionName from, @Nullable VersionName to) {
        return tables.changes(table, from, to, null, null);
    }

    List<TableSnapshot> open(List<JointReads.Wanted> wanted) {
        return reads.open(wanted);
    }
}
