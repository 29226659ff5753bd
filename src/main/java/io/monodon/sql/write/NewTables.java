package io.monodon.sql.write;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Fields;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.catalog.ByteQuotas;
import io.monodon.catalog.Provenance;
import io.monodon.derived.Lineages;
import io.monodon.iceberg.ToIceberg;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import io.monodon.sql.query.Plan;
import io.monodon.sql.query.Session;
import io.monodon.sql.text.SqlText;
import io.monodon.sql.text.Tokens;
import io.monodon.tables.iceberg.FilledTables;
import io.monodon.tables.iceberg.IcebergTable;
import io.monodon.tables.lance.CreateMode;
import io.monodon.tables.lance.TableCreation;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.iceberg.TableProperties;
import org.jspecify.annotations.Nullable;

/// Runs CREATE TABLE.
@Singleton
record NewTables(
        Gatekeeper gatekeeper,
        TableCreation lance,
        FilledTables iceberg,
        Lineages lineages,
        Copies copies,
        ByteQuotas quotas) {
    private static final String FORMAT = "format";
    private static final String FORMAT_VERSION = "format_version";
    private static final String[] CONSTRAINTS = {
        "NOT",
        "NULL",
        "PRIMARY",
        "UNIQUE",
        "DEFAULT",
        "CHECK",
        "REFERENCES",
        "FOREIGN",
        "CONSTRAINT",
        "GENERATED",
        "AS",
        "COLLATE"
    };

    /// @param required the columns that are not nullable
    /// @param withData whether the table gets the query's rows, and not only its columns
    private record Contents(SqlText query, Set<String> required, boolean withData) {}

    /// Reads what follows the table's name.
    long create(Creation creation, Cursor statement, Session session) {
        Cursor head = statement.before("AS");
        List<String> names = statement.isEmpty() ? List.of() : head.names();
        Contents contents = statement.accept("AS") ? query(names, statement) : columns(head.brackets());
        Map<String, String> options = head.options(FORMAT, FORMAT_VERSION);
        head.expectEnd();
        return RowWrites.TRIES.retryConflicts(() -> create(creation, contents, options, session));
    }

    private static Contents query(List<String> names, Cursor statement) {
        Cursor query = statement.beforeClosing("WITH", "NO", "DATA");
        boolean withData = statement.isEmpty();
        query = query.beforeClosing("WITH", "DATA");
        SqlText text = query.enclosed();
        return new Contents(names.isEmpty() ? text : Creation.renamed(text, names), Set.of(), withData);
    }

    private static Contents columns(Cursor list) {
        var values = new ArrayList<SqlText>();
        var names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        var required = new HashSet<String>();
        for (Cursor definition : list.split()) {
            Cursor column = definition.before(CONSTRAINTS);
            boolean notNull = definition.accept("NOT", "NULL");
            definition.accept("NULL");
            definition.expectEnd();
            String name = column.identifier();
            if (column.isEmpty() || !names.add(name)) {
                throw column.mistake("Column '" + name + "' needs a type, and a name of its own");
            }
            values.add(SqlText.join("CAST(NULL AS ", column.text(), ") AS " + Tokens.quote(name)));
            if (notNull) {
                required.add(name);
            }
        }
        if (values.isEmpty()) {
            throw list.mistake("A table needs at least one column");
        }
        return new Contents(SqlText.join("SELECT ", Cursor.list(values.stream())), required, false);
    }

    private long create(Creation creation, Contents contents, Map<String, String> options, Session session) {
        Permit permit = creation.admit(gatekeeper, session);
        if (creation.isDone(permit)) {
            return 0;
        }
        Kind kind = kindOf(
                options, creation.replaces() && permit.find(Kind.ICEBERG_TABLE).isPresent());
        boolean replaces = creation.replaces() && permit.find(kind).isPresent();
        if (replaces) {
            permit.require(Action.WRITE, Action.CREATE);
        } else {
            permit.checkFree(kind);
        }
        // A commit on this permit fails if the table changes from now on, as it must if the query reads that table.
        Permit replaced = replaces ? gatekeeper.admit(session.caller(), Action.WRITE, creation.name()) : null;
        Plan plan = session.plan(contents.query);
        OptionalLong read = plan.tables().stream()
                .filter(table -> replaces
                        && table.newest()
                        && table.permit().entry().id().equals(permit.entry().id()))
                .mapToLong(table -> table.snapshot().version())
                .findFirst();
        try (BatchStream rows = plan.rowsToStore(contents.withData ? Long.MAX_VALUE : 0)) {
            List<String> columns =
                    rows.schema().getFields().stream().map(Field::getName).toList();
            List<Plan.Table> sources = contents.withData ? plan.tables() : List.of();
            Function<UUID, Optional<List<String>>> copied = source -> plan.copiedFrom(source, columns);
            var target = new Target(permit, replaced, read, Lineages.ofQuery(sources, copied));
            Supplier<Made> write = () -> kind == Kind.LANCE_TABLE
                    ? inLance(target, rows, contents.required, session)
                    : inIceberg(target, rows, contents, options, session);
            if (replaced == null || sources.isEmpty()) {
                return write.get().rows;
            }
            // The steps need the new version. Until they are stored, an erasure knows of the copy as of an INSERT's.
            return copies.into(
                            replaced,
                            note -> {
                                note.accept(plan);
                                return write.get();
                            },
                            made -> {
                                lineages.record(made.id, made.version, Lineages.Operation.CREATE, sources, copied);
                                return false;
                            })
                    .rows;
        } catch (MonodonException e) {
            if (e.code() == ErrorCode.TABLE_EXISTS && creation.ifFree()) {
                return 0;
            }
            if (e.code() == ErrorCode.TABLE_EXISTS && creation.replaces() && replaced == null) {
                throw ErrorCode.CONFLICT.error("Another caller has created " + creation.name() + " meanwhile", e);
            }
            throw e;
        }
    }

    private static Kind kindOf(Map<String, String> options, boolean isIceberg) {
        return switch (options.getOrDefault(FORMAT, isIceberg ? "iceberg" : "lance")) {
            case "iceberg" -> Kind.ICEBERG_TABLE;
            case String format when format.equals("lance") && !options.containsKey(FORMAT_VERSION) -> Kind.LANCE_TABLE;
            default ->
                throw ErrorCode.INVALID_INPUT.error(
                        "The format is 'lance' or 'iceberg', and only Iceberg takes a " + FORMAT_VERSION);
        };
    }

    private record Made(UUID id, long version, long rows) {}

    /// @param replaced null for a new table, which gets the provenance
    /// @param read the version of the replaced table that the rows are made from, if they are
    private record Target(Permit creation, @Nullable Permit replaced, OptionalLong read, Provenance provenance) {
        Name name() {
            return creation.name();
        }
    }

    private Made inLance(Target target, BatchStream rows, Set<String> required, Session session) {
        var schema = new Schema(rows.schema().getFields().stream()
                .map(field -> Fields.withNullability(field, !required.contains(field.getName())))
                .toList());
        var count = new AtomicLong();
        Supplier<@Nullable Batch> counted = () -> {
            Batch batch = rows.next();
            count.addAndGet(batch == null ? 0 : batch.rowCount());
            return batch;
        };
        BatchStream upload = Batches.stream(schema, counted, () -> {});
        Caller caller = session.caller();
        TableCreation.Made made;
        if (target.replaced == null) {
            made = lance.create(caller, target.name(), upload, target.provenance, session.execution());
        } else if (target.read.isPresent()) {
            made = lance.replace(caller, target.name(), target.read.getAsLong(), upload, session.execution());
        } else {
            var request = new TableCreation.Request(caller, target.name(), CreateMode.OVERWRITE, Map.of());
            made = lance.create(request, Map.of(), upload, session.execution());
        }
        return new Made(made.id(), made.version(), count.get());
    }

    private Made inIceberg(
            Target target, BatchStream rows, Contents contents, Map<String, String> options, Session session) {
        // Rows that come later would be cut to the column's microseconds without a word.
        for (Field column : rows.schema().getFields()) {
            if (!contents.withData
                    && column.getType() instanceof ArrowType.Timestamp time
                    && time.getUnit() == TimeUnit.NANOSECOND) {
                throw ErrorCode.UNSUPPORTED.error("Column '" + column.getName()
                        + "' has nanoseconds, and a statement makes Iceberg times of microseconds");
            }
        }
        Set<String> required = contents.required;
        var schema = new org.apache.iceberg.Schema(ToIceberg.struct(rows.schema()).fields().stream()
                .map(field -> required.contains(field.name()) ? field.asRequired() : field)
                .toList());
        String version = options.get(FORMAT_VERSION);
        Map<String, String> properties = version == null ? Map.of() : Map.of(TableProperties.FORMAT_VERSION, version);
        var count = new AtomicLong();
        Consumer<IcebergTable> fill = table -> count.set(IcebergWrites.append(
                table,
                target.replaced != null
                        ? quotas.watch(target.replaced, rows)
                        : quotas.watchNew(target.creation, table.folders(), rows),
                session.execution()));
        FilledTables.Filled made = target.replaced != null
                ? iceberg.replace(target.replaced, schema, properties, fill)
                : iceberg.create(session.caller(), target.name(), schema, properties, target.provenance, fill);
        return new Made(made.id(), made.snapshot(), count.get());
    }
}
