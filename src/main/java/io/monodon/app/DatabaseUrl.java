package io.monodon.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.monodon.base.ErrorCode;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// A database's address, as JDBC or libpq writes it, parted from its secrets: the driver and its pool quote a URL in
/// their errors.
///
/// @param login the driver's properties `user`, `password` and `sslpassword`, as far as they were given
record DatabaseUrl(String jdbc, Map<String, String> login) {
    private static final String HOST = "(?:[\\w.-]*|\\[[\\p{XDigit}:.]+])(?::\\d{1,5})?";
    private static final Pattern URL =
            Pattern.compile("(?<jdbc>jdbc:)?postgres(?:ql)?:(?://(?:(?<user>[^:?]*)(?::(?<password>[^?]*))?@)?(?<hosts>"
                    + HOST + "(?:," + HOST + ")*)(?:/|(?=\\?)|$))?(?<database>[^/:@?=;]*)(?:\\?(?<query>.*))?");
    private static final Set<String> LOGIN = Set.of("user", "password", "sslpassword");

    static DatabaseUrl parse(String text) {
        Matcher url = URL.matcher(text.strip());
        if (!url.matches()) {
            throw ErrorCode.INVALID_INPUT.error(
                    "MONODON_DATABASE_URL must be like postgres://USER:PASSWORD@HOST:5432/DATABASE, with a '?' in the password written %3F");
        }
        boolean fromJdbc = url.group("jdbc") != null;
        var login = new HashMap<String, String>();
        for (String part : new String[] {"user", "password"}) {
            if (url.group(part) != null) {
                login.put(part, decode(url.group(part), false));
            }
        }
        var query = new StringJoiner("&", "?", "").setEmptyValue("");
        for (String parameter : Objects.toString(url.group("query"), "").split("&", -1)) {
            String[] pair = parameter.split("=", 2);
            if (pair.length == 2 && LOGIN.contains(pair[0])) {
                login.put(pair[0], decode(pair[1], fromJdbc));
            } else if (!parameter.isEmpty()) {
                query.add(driverName(pair[0]) + parameter.substring(pair[0].length()));
            }
        }
        String hosts = url.group("hosts") == null ? "" : "//" + url.group("hosts") + "/";
        return new DatabaseUrl("jdbc:postgresql:" + hosts + url.group("database") + query, login);
    }

    /// libpq's `connect_timeout` is the driver's `connectTimeout`.
    private static String driverName(String name) {
        return Pattern.compile("_(\\w)")
                .matcher(name)
                .replaceAll(next -> next.group(1).toUpperCase(Locale.ROOT));
    }

    /// A percent sign that begins no escape stands for itself.
    private static String decode(String text, boolean plusIsSpace) {
        return URLDecoder.decode(
                (plusIsSpace ? text : text.replace("+", "%2B")).replaceAll("%(?!\\p{XDigit}{2})", "%25"), UTF_8);
    }

    @Override
    public String toString() {
        return jdbc;
    }
}
