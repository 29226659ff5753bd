package io.monodon.cli.client;

import io.monodon.app.Settings;
import io.monodon.base.ErrorCode;
import io.monodon.client.Client;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import picocli.CommandLine.Option;

/// The options that say which server to call, and with what key.
public final class Connection {
    @Option(
            names = "--url",
            order = 90,
            description = "The server. Default: ${DEFAULT-VALUE}",
            defaultValue = "${env:MONODON_URL:-http://127.0.0.1:${env:MONODON_PORT:-8181}}")
    private String url = "";

    @Option(
            names = "--data-dir",
            order = 91,
            description =
                    "Where the admin key is, unless MONODON_KEY or MONODON_ADMIN_KEY is set. Default: ${DEFAULT-VALUE}",
            defaultValue = "${env:MONODON_DATA_DIR:-data}")
    private Path dataDir = Path.of("");

    public Client open() throws IOException {
        return new Client(url(), key(), false, Duration.ofSeconds(10), Duration.ZERO);
    }

    private String url() {
        Settings.checkNoPassword("--url", url);
        if (!url.matches("(?i)https?://[^\\s/]\\S*")) {
            throw ErrorCode.INVALID_INPUT.error(
                    "The server's address must be like http://127.0.0.1:8181, unlike '" + url + "'");
        }
        return url.replaceFirst("/+$", "");
    }

    /// No option takes a key, since other users of the machine can see a command's arguments.
    private String key() throws IOException {
        Optional<String> given = Settings.text("KEY").or(Settings::adminKey);
        Path file = Settings.adminKeyFile(dataDir);
        if (given.isEmpty() && !Files.exists(file)) {
            throw ErrorCode.UNAUTHENTICATED.error(
                    "There is no key: set MONODON_KEY or MONODON_ADMIN_KEY, or pass the server's --data-dir");
        }
        String key = (given.isPresent() ? given.get() : Files.readString(file)).strip();
        // The HTTP client would quote it in its own error.
        if (key.chars().anyMatch(Character::isISOControl)) {
            throw ErrorCode.INVALID_INPUT.error("The key holds a line break or another control character");
        }
        return key;
    }
}
