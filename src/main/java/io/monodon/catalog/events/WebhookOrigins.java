package io.monodon.catalog.events;

import io.monodon.base.ErrorCode;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/// Where the operator lets webhooks go. Each origin is a scheme, a host and a port, as in `https://hooks.example.com`.
public record WebhookOrigins(Set<String> origins) {
    static final String SETTING = "MONODON_WEBHOOK_ORIGINS";

    private static final int LONGEST_URL = 2000;

    /// The clouds' metadata services that are not at a link-local address.
    private static final Set<InetAddress> METADATA = Set.of(
            InetAddress.ofLiteral("fd00:ec2::254"),
            InetAddress.ofLiteral("fd20:ce::254"),
            InetAddress.ofLiteral("100.100.100.200"));

    static WebhookOrigins parse(String setting) {
        var origins = new TreeSet<String>();
        for (String text : setting.split("[,\\s]+")) {
            if (!text.isEmpty()) {
                origins.add(
                        origin(
                                read(text)
                                        .filter(url -> url.getRawPath().matches("/?") && url.getRawQuery() == null)
                                        .orElseThrow(
                                                () -> ErrorCode.INVALID_INPUT.error(
                                                        SETTING
                                                                + " must list origins such as https://hooks.example.com, with no user, path or wildcard"))));
            }
        }
        return new WebhookOrigins(origins);
    }

    /// Fails unless a webhook may have this URL. Its path may hold a token, so no message quotes it.
    URI check(String text) {
        URI url = read(text)
                .orElseThrow(() -> ErrorCode.INVALID_INPUT.error(
                        "'url' must be an http or https URL of at most %d characters, with no user and no fragment"
                                .formatted(LONGEST_URL)));
        if (!origins.contains(origin(url))) {
            throw ErrorCode.INVALID_INPUT.error(
                    "Webhooks may not go to %s: the operator has not listed it in %s".formatted(origin(url), SETTING));
        }
        return url;
    }

    /// Whoever controls a listed name must not be able to point it at this machine, or at a metadata service.
    static void checkAddress(String host, InetAddress address) throws UnknownHostException {
        boolean namesLoopback = host.matches("(?i)localhost|127(\\.\\d+){3}|\\[?::1]?");
        if (address.isAnyLocalAddress()
                || address.isLinkLocalAddress()
                || address.isMulticastAddress()
                || METADATA.contains(address)
                || (address.isLoopbackAddress() && !namesLoopback)) {
            throw new UnknownHostException(
                    "%s has the address %s, where no webhook may go".formatted(host, address.getHostAddress()));
        }
    }

    static String origin(URI url) {
        String scheme = url.getScheme().toLowerCase(Locale.ROOT);
        boolean usual = url.getPort() == -1 || url.getPort() == (scheme.equals("https") ? 443 : 80);
        return scheme + "://" + url.getHost().toLowerCase(Locale.ROOT) + (usual ? "" : ":" + url.getPort());
    }

    private static Optional<URI> read(String text) {
        try {
            return Optional.of(new URI(text))
                    .filter(url -> text.length() <= LONGEST_URL
                            && text.matches("(?i)https?://.*")
                            && url.getHost() != null
                            && url.getRawUserInfo() == null
                            && url.getRawFragment() == null);
        } catch (URISyntaxException _) {
            return Optional.empty();
        }
    }
}
