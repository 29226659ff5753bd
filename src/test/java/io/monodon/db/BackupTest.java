package io.monodon.db;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.monodon.testing.Postgres;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupTest {
    private static final String ROOT = "'00000000-0000-0000-0000-000000000000'";
    private static final Sql KEYS = Sql.of(
            "SELECT pg_get_constraintdef(oid) FROM pg_constraint WHERE connamespace = 'public'::regnamespace ORDER BY 1");

    @TempDir
    Path folder;

    @Test
    void keepsItsConstraintsAndStopsAnErasure() throws Exception {
        DataSource source = Postgres.createCatalog();
        assertThat(new Database(source)
                        .write(Sql.of("INSERT INTO job (entry_id, kind, subject, spec, caller, due) VALUES (" + ROOT
                                + ", 'erase', '', '{\"secret\": 1}', 'admin', now())")))
                .isEqualTo(Outcome.APPLIED);
        Backup.write(source, folder.resolve("backup"));
        DataSource target = Postgres.create();
        Backup.restore(folder.resolve("backup"), target);

        assertThatThrownBy(() -> Backup.write(source, folder.resolve("backup")))
                .hasMessageContaining("must be a new file");
        var restored = new Database(target);
        assertThat(restored.query(KEYS, row -> row.getString(1)))
                .isEqualTo(new Database(source).query(KEYS, row -> row.getString(1)));
        assertThat(restored.query(Sql.of("SELECT state || spec::text FROM job"), row -> row.getString(1)))
                .containsExactly("CANCELLED{}");

        assertThat(restored.write(Sql.of("INSERT INTO entry (id, parent_id, name, kind) VALUES (gen_random_uuid(), "
                        + ROOT + ", 'n', 'NAMESPACE')")))
                .isEqualTo(Outcome.APPLIED);
        assertThatThrownBy(() -> Backup.restore(folder.resolve("backup"), target))
                .hasMessageContaining("is in use");
    }

    @Test
    void aDamagedFileLeavesTheDatabaseEmpty() throws Exception {
        Path file = folder.resolve("backup");
        Backup.write(Postgres.createCatalog(), file);
        byte[] whole = Files.readAllBytes(file);
        byte[] flipped = whole.clone();
        flipped[60] ^= 1;
        var damaged = new ArrayList<>(List.of(flipped, new byte[0]));
        new Random(1).ints(20, 1, whole.length).forEach(length -> damaged.add(Arrays.copyOf(whole, length)));
        DataSource target = Postgres.create();
        for (byte[] bytes : damaged) {
            Files.write(file, bytes);
            assertThatThrownBy(() -> Backup.restore(file, target)).hasMessageContaining("no backup");
        }
        assertThat(new Database(target).query(Sql.of("SELECT FROM pg_tables WHERE schemaname = 'public'"), _ -> true))
                .isEmpty();
    }
}
