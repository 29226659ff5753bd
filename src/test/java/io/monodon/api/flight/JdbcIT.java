package io.monodon.api.flight;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.monodon.testing.Principal;
import io.monodon.testing.Sandbox;
import io.monodon.testing.SecureServer;
import io.monodon.testing.Server;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.List;
import java.util.Properties;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;

/// Arrow's JDBC driver for Flight SQL.
class JdbcIT {
    private final Sandbox sandbox = Sandbox.create(Server.shared());

    private static Connection connect(Server server, String... settings) throws SQLException, InterruptedException {
        var properties = new Properties();
        properties.put("useEncryption", "false");
        for (int i = 0; i < settings.length; i += 2) {
            properties.put(settings[i], settings[i + 1]);
        }
        return DriverManager.getConnection(
                server.flightUrl().replaceFirst("grpc(\\+tls)?", "jdbc:arrow-flight-sql"), properties);
    }

    private Connection connect(String key) throws SQLException, InterruptedException {
        return connect(sandbox.server(), "token", key, "namespace", sandbox.name());
    }

    /// Each row as these columns with spaces between them.
    private static List<String> rows(ResultSet result, int... columns) throws SQLException {
        try (result) {
            var rows = new ArrayList<String>();
            while (result.next()) {
                var values = new ArrayList<String>();
                for (int column : columns) {
                    values.add(result.getString(column));
                }
                rows.add(String.join(" ", values));
            }
            return rows;
        }
    }

    @Test
    void queriesWithParameters() throws Exception {
        sandbox.createLance("t");
        try (Connection connection = connect(sandbox.server().key());
                PreparedStatement query = connection.prepareStatement(
                        "SELECT id FROM t WHERE id >= ? AND 'a' LIKE ? ORDER BY id LIMIT ?")) {
            assertThat(query.getMetaData().getColumnName(1)).isEqualTo("id");
            query.setLong(1, 1);
            query.setString(2, "%");
            query.setLong(3, 5);
            assertThat(rows(query.executeQuery(), 1)).containsExactly("1", "2");
            query.setLong(3, 1);
            assertThat(rows(query.executeQuery(), 1)).containsExactly("1");
        }
    }

    @Test
    void writes() throws Exception {
        try (Connection connection = connect(sandbox.server().key());
                Statement statement = connection.createStatement()) {
            statement.execute(
                    "CREATE TABLE t AS SELECT 1 AS id, 'a' AS name, 1.25 AS price, 0.5::DOUBLE AS score, TIMESTAMP '2020-01-01' AS seen");
            try (PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?, ?, ?, ?, ?)")) {
                for (int id = 2; id <= 3; id++) {
                    insert.setInt(1, id);
                    insert.setString(2, "it's");
                    insert.setBigDecimal(3, new BigDecimal("2.50"));
                    insert.setDouble(4, 0.1);
                    insert.setTimestamp(
                            5,
                            Timestamp.from(Instant.parse("2026-01-02T03:04:05.678Z")),
                            Calendar.getInstance(TimeZone.getTimeZone("UTC")));
                    insert.addBatch();
                }
                insert.executeBatch();
            }
            assertThat(statement.executeUpdate("DELETE FROM t WHERE id < 3")).isEqualTo(2);
            assertThat(rows(statement.executeQuery("SELECT COLUMNS(*)::VARCHAR FROM t"), 1, 2, 3, 4, 5))
                    .containsExactly("3 it's 2.50 0.1 2026-01-02 03:04:05.678");
        }
    }

    @Test
    void browsesWhatTheCallerMayDescribe() throws Exception {
        sandbox.createLance("hidden");
        sandbox.server()
                .request()
                .post("/v1/namespace/" + sandbox.name() + "$inner/create")
                .then()
                .statusCode(200);
        sandbox.createLance("inner.a_b");
        sandbox.createIceberg("inner.axb");
        String inner = sandbox.id("inner");
        try (Connection connection = connect(
                        Principal.create(sandbox.server()).with(inner, "read").key());
                Statement statement = connection.createStatement()) {
            DatabaseMetaData about = connection.getMetaData();
            assertThat(about.getDatabaseProductName()).isEqualTo("Monodon");
            assertThat(rows(about.getCatalogs(), 1)).isEmpty();
            assertThat(rows(about.getSchemas(), 1)).containsExactly("$", sandbox.name(), inner);
            assertThat(rows(about.getTables(null, null, "%", null), 2, 3, 4))
                    .containsExactly(inner + " a_b TABLE", inner + " axb TABLE");
            assertThat(rows(about.getTables(null, null, null, new String[] {"VIEW"}), 3))
                    .isEmpty();
            assertThat(rows(about.getTables(null, "%.inner", "a\\_b", null), 3)).containsExactly("a_b");
            assertThat(rows(about.getTables(null, "%.inner", "a\\_%", null), 3)).containsExactly("a_b");
            assertThat(rows(about.getColumns(null, inner, "axb", null), 4, 6, 18))
                    .containsExactly("id BIGINT NO");
            assertThat(rows(about.getPrimaryKeys(null, inner, "axb"), 1)).isEmpty();
            assertThat(rows(statement.executeQuery("FROM \"" + inner + "\".\"axb\""), 1))
                    .containsExactly("7");
            assertThatThrownBy(() -> statement.executeQuery("FROM hidden"))
                    .hasMessageContaining("needs the privilege READ");
            for (Method fact : DatabaseMetaData.class.getMethods()) {
                if (fact.getParameterCount() == 0
                        && (fact.getReturnType().isPrimitive() || fact.getReturnType() == String.class)) {
                    assertThatCode(() -> fact.invoke(about)).as(fact.getName()).doesNotThrowAnyException();
                }
            }
        }
    }

    @Test
    void refusesWrongAndRevokedKeys() throws Exception {
        assertThatThrownBy(() -> connect("wrong")).hasStackTraceContaining("A valid key is needed");
        Principal caller = Principal.create(sandbox.server());
        try (Connection connection = connect(sandbox.server(), "user", "any", "password", caller.key())) {
            try (Statement statement = connection.createStatement()) {
                assertThat(rows(statement.executeQuery("SELECT 1"), 1)).containsExactly("1");
            }
            caller.revokeKey();
            assertThatThrownBy(() -> connection.prepareStatement("SELECT 1")).hasStackTraceContaining("revoked");
        }
    }

    @Test
    void usesTheCertificateOfHttps() throws Exception {
        SecureServer secure = SecureServer.shared();
        Server server = secure.server();
        assertThat(server.flightUrl()).startsWith("grpc+tls://");
        try (Connection connection = connect(
                        server,
                        "token",
                        server.key(),
                        "useEncryption",
                        "true",
                        "useSystemTrustStore",
                        "false",
                        "tlsRootCerts",
                        secure.certificate());
                Statement statement = connection.createStatement()) {
            assertThat(rows(statement.executeQuery("SHOW SCHEMAS LIKE 'absent'"), 1))
                    .isEmpty();
        }
        assertThatThrownBy(() -> connect(server, "token", server.key())).isInstanceOf(SQLException.class);
    }
}
