package io.monodon.api.flight;

import io.monodon.model.Name;
import io.monodon.requests.Headers;
import io.monodon.sql.query.Scope;
import io.monodon.sql.text.SqlText;
import io.monodon.sql.text.Tokens;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// How a client writes names.
sealed interface Dialect extends Scope {
    /// Only LanceDB's SDK sends `namespace-path`. Another client may send `namespace`, as in the admin API.
    static Dialect of(Headers headers) {
        String path = headers.get("namespace-path");
        String database = headers.get("database");
        if (path == null || database == null) {
            return new Plain(Optional.ofNullable(headers.get("namespace"))
                    .map(Name::fromString)
                    .orElse(Name.ROOT));
        }
        String prefix = Objects.requireNonNullElse(headers.get("x-lancedb-database-prefix"), "");
        return new Sdk(Name.of(database).resolve(prefix.isEmpty() ? Name.ROOT : Name.of(prefix.split("/"))), path);
    }

    /// A statement in DuckDB's dialect.
    String text(String written);

    /// A query whose rows the client expects in place of a write's count.
    default Optional<String> queryAfter(String write) {
        return Optional.empty();
    }

    /// Tools know one level of schemas, and quote as one name the id that the catalog's calls gave them.
    record Plain(Name namespace) implements Dialect {
        @Override
        public String text(String written) {
            return written;
        }

        @Override
        public Name resolve(Name written) {
            return written.parts().size() == 2
                    ? Name.fromString(written.parts().getFirst()).child(written.last())
                    : Scope.of(namespace).resolve(written);
        }
    }

    /// A name is `[[database.]namespace.]table`, where the namespace is `public` or has its parts joined by `$`.
    record Sdk(Name database, String namespace) implements Dialect {
        /// Texts, quoted names and comments, and in the group a name in backticks.
        private static final Pattern QUOTED = Pattern.compile(
                "(?s)'[^']*+'|\"[^\"]*+\"|--[^\\n]*+|/\\*.*?(?:\\*/|\\z)|\\$\\$.*?(?:\\$\\$|\\z)|`((?:[^`]++|``)*+)`");

        /// The SDK writes a view's columns in backticks.
        @Override
        public String text(String written) {
            return QUOTED.matcher(written)
                    .replaceAll(found -> Matcher.quoteReplacement(
                            found.group(1) == null
                                    ? found.group()
                                    : Tokens.quote(found.group(1).replace("``", "`"))));
        }

        @Override
        public Optional<String> queryAfter(String write) {
            var tokens = new Tokens(SqlText.of(text(write)));
            int view = tokens.are(1, "OR", "REPLACE") ? 3 : 1;
            if (!tokens.are(0, "CREATE") || !tokens.are(view, "VIEW")) {
                return Optional.empty();
            }
            Name name = tokens.name(view + (tokens.are(view + 1, "IF", "NOT", "EXISTS") ? 4 : 1))
                    .name();
            return Optional.of("DESCRIBE VIEW " + Tokens.quote(name));
        }

        @Override
        public Name resolve(Name written) {
            List<String> parts = written.parts();
            return switch (parts.size()) {
                case 1 -> within(database, namespace).child(written.last());
                case 2 -> within(database, parts.getFirst()).child(written.last());
                case 3 ->
                    within(
                                    parts.getFirst().equals(database.parts().getFirst()) ? database : written.prefix(1),
                                    parts.get(1))
                            .child(written.last());
                default -> written;
            };
        }

        private static Name within(Name database, String namespace) {
            return namespace.equals("public") ? database : database.resolve(Name.split(namespace, "$"));
        }
    }
}
