/// Turns the recording of commits' events on or off for each line `true` or `false`, and answers with the position of
/// PostgreSQL's write-ahead log in bytes.
public final class EventTriggers {
    private EventTriggers() {}

    public static void main(String[] arguments) throws IOException, SQLException {
        var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        try (var database = DriverManager.getConnection(
                        System.getenv("MONODON_DATABASE_URL"),
                        System.getenv("MONODON_DATABASE_USER"),
                        System.getenv("MONODON_DATABASE_PASSWORD"));
                var sql = database.createStatement()) {
            for (String line; (line = input.readLine()) != null; ) {
                sql.execute("SELECT number_events()");
                sql.execute("ALTER TABLE entry %s TRIGGER announce_change"
                        .formatted(Boolean.parseBoolean(line) ? "ENABLE" : "DISABLE"));
                var position = sql.executeQuery("SELECT pg_current_wal_insert_lsn() - '0/0'");
                position.next();
                System.out.println(position.getLong(1));
            }
        }
    }
}
