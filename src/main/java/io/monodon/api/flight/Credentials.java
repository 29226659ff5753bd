package io.monodon.api.flight;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.monodon.http.Requests;
import io.monodon.requests.Headers;
import java.util.Base64;
import java.util.Optional;
import java.util.stream.Stream;

/// The keys and tokens of a call. Beside HTTP's two headers, Flight's clients have a user and a password.
final class Credentials {
    private static final String BASIC = "Basic ";

    private Credentials() {}

    static Stream<String> secrets(Headers headers) {
        return Stream.concat(Requests.secrets(headers), password(headers).stream());
    }

    /// The key is the password, and the user's name is ignored.
    static Optional<String> password(Headers headers) {
        String value = headers.get("authorization");
        if (value == null || !value.regionMatches(true, 0, BASIC, 0, BASIC.length())) {
            return Optional.empty();
        }
        try {
            var login = new String(
                    Base64.getDecoder().decode(value.substring(BASIC.length()).strip()), UTF_8);
            return Optional.of(login.substring(login.indexOf(':') + 1));
        } catch (IllegalArgumentException _) {
            return Optional.empty();
        }
    }
}
