package io.monodon.db;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.monodon.base.ErrorCode;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import java.util.TreeSet;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyManager;

/// The catalog at one moment, as a ZIP file: `catalog.properties` with the schema's version and the sequences, and
/// then each table in the text form of `COPY`. It needs none of PostgreSQL's programs, and suits any of its versions.
public final class Backup {
    private static final String HEADER = "catalog.properties";
    private static final String VERSION = "version";
    private static final String HERE = "current_schema()::regnamespace";
    private static final String TABLES = "SELECT oid::regclass FROM pg_class WHERE relkind = 'r' AND relnamespace = "
            + HERE + " AND relname <> 'flyway_schema_history' ORDER BY relname";
    private static final String SEQUENCES =
            "SELECT sequencename || '=' || last_value FROM pg_sequences WHERE schemaname = current_schema() AND last_value IS NOT NULL";
    private static final String SCHEMA_VERSION = "SELECT max(version::int) FROM flyway_schema_history WHERE success";
    private static final String FOREIGN_KEYS =
            "SELECT format(%s) FROM pg_constraint WHERE contype = 'f' AND connamespace = " + HERE;

    private static final String IN_USE = """
            SELECT 1 FROM entry WHERE name <> '' UNION ALL SELECT 1 FROM credential
            UNION ALL SELECT 1 FROM replica LIMIT 1""";

    /// What was due then may have been called off since, so erasures and cleanups stop, and undrop periods begin anew.
    private static final String DISARM = """
            UPDATE job SET state = 'CANCELLED', due = now(),
                spec = CASE jsonb_typeof(spec) WHEN 'object' THEN spec - 'secret' ELSE spec END
            WHERE state IN ('QUEUED', 'RUNNING') AND kind IN ('erase', 'maintain');
            UPDATE parked SET since = now();
            INSERT INTO deletion_hold DEFAULT VALUES;
            DELETE FROM condemned_file;
            DELETE FROM replica""";

    private Backup() {}

    /// Writes a new file that only its owner can read. Servers may be at work meanwhile.
    public static void write(DataSource database, Path file) throws IOException, SQLException {
        Path folder = requireNonNull(file.toAbsolutePath().getParent());
        if (Files.exists(file) || !Files.isDirectory(folder)) {
            throw ErrorCode.INVALID_INPUT.error(file + " must be a new file in a folder that exists");
        }
        Path staged = Files.createTempFile(folder, ".backup", "", SecretFile.permissions("rw-------"));
        try (Connection connection = database.getConnection()) {
            connection.setAutoCommit(false);
            connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            if (!texts(connection, TABLES).contains("pending_version")) {
                throw ErrorCode.INVALID_STATE.error("The database holds no catalog");
            }
            try (var zip = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(staged)))) {
                zip.putNextEntry(new ZipEntry(HEADER));
                zip.write("%s=%s\n%s\n"
                        .formatted(
                                VERSION,
                                texts(connection, SCHEMA_VERSION).getFirst(),
                                String.join("\n", texts(connection, SEQUENCES)))
                        .getBytes(UTF_8));
                for (String table : texts(connection, TABLES)) {
                    zip.putNextEntry(new ZipEntry(table));
                    copier(connection).copyOut("COPY " + table + " TO STDOUT (HEADER)", zip);
                }
            }
            sync(staged);
            Files.move(staged, file);
            sync(folder);
        } finally {
            Files.deleteIfExists(staged);
        }
    }

    /// Fills an empty database, with the schema that the backup had. The next server to start upgrades it.
    public static void restore(Path file, DataSource database) throws IOException, SQLException {
        Properties header = verify(file);
        String version = String.valueOf(header.remove(VERSION));
        try (Connection connection = database.getConnection()) {
            // A restore that was cut short leaves the bare schema, and can be run again.
            if (texts(connection, TABLES).contains("replica")
                    && !texts(connection, IN_USE).isEmpty()) {
                throw ErrorCode.INVALID_STATE.error(
                        "The database is in use. Restore into an empty one, or into a new data dir");
            }
            Flyway.configure().dataSource(database).target(version).load().migrate();
            connection.setAutoCommit(false);
            load(file, connection);
            for (String sequence : header.stringPropertyNames()) {
                try (var statement = Sql.of(
                                "SELECT setval(?::regclass, ?::bigint)", sequence, header.getProperty(sequence))
                        .prepare(connection)) {
                    statement.execute();
                }
            }
            execute(connection, List.of(DISARM));
            connection.commit();
        }
    }

    /// Reads the whole file, whose entries carry checksums, before the database is touched.
    private static Properties verify(Path file) throws IOException {
        var header = new Properties();
        try (var _ = new ZipFile(file.toFile());
                var zip = open(file)) {
            ZipEntry first = zip.getNextEntry();
            if (first != null && first.getName().equals(HEADER)) {
                header.load(zip);
            }
            while (zip.getNextEntry() != null) {
                zip.closeEntry();
            }
        } catch (ZipException | EOFException | NoSuchFileException | IllegalArgumentException e) {
            throw ErrorCode.INVALID_INPUT.error(file + " is missing, damaged or no backup: " + e.getMessage(), e);
        }
        if (!header.getProperty(VERSION, "").matches("\\d+")) {
            throw ErrorCode.INVALID_INPUT.error(file + " is no backup of a catalog");
        }
        return header;
    }

    private static void load(Path file, Connection connection) throws IOException, SQLException {
        List<String> tables = texts(connection, TABLES);
        // Tables come in any order, so the keys between them are checked at the end.
        List<String> keys = texts(
                connection,
                FOREIGN_KEYS.formatted(
                        "'ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)"));
        execute(
                connection,
                texts(
                        connection,
                        FOREIGN_KEYS.formatted("'ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname")));
        var missing = new TreeSet<>(tables);
        try (var zip = open(file)) {
            zip.getNextEntry();
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                String table = entry.getName();
                if (!missing.remove(table)) {
                    throw ErrorCode.INVALID_INPUT.error(
                            "The backup has the table " + table + ", which its schema lacks");
                }
                execute(connection, List.of("TRUNCATE " + table, "ALTER TABLE " + table + " DISABLE TRIGGER USER"));
                copier(connection).copyIn("COPY " + table + " FROM STDIN (HEADER MATCH)", zip);
                execute(connection, List.of("ALTER TABLE " + table + " ENABLE TRIGGER USER"));
            }
        }
        if (!missing.isEmpty()) {
            throw ErrorCode.INVALID_INPUT.error("The backup lacks the tables " + missing);
        }
        execute(connection, keys);
    }

    private static ZipInputStream open(Path file) throws IOException {
        return new ZipInputStream(new BufferedInputStream(Files.newInputStream(file)));
    }

    private static CopyManager copier(Connection connection) throws SQLException {
        return connection.unwrap(PGConnection.class).getCopyAPI();
    }

    private static List<String> texts(Connection connection, String query) throws SQLException {
        return Database.read(connection, Sql.of(query), row -> row.getString(1));
    }

    private static void execute(Connection connection, List<String> statements) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(String.join(";", statements));
        }
    }

    private static void sync(Path path) throws IOException {
        try (var channel = FileChannel.open(path)) {
            channel.force(true);
        }
    }
}
