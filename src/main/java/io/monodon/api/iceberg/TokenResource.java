package io.monodon.api.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.monodon.access.AuditEvent;
import io.monodon.access.AuditLog;
import io.monodon.access.Authenticator;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.model.Caller;
import io.monodon.tables.iceberg.IcebergJson;
import io.smallrye.common.annotation.RunOnVirtualThread;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.rest.RESTUtil;
import org.jboss.resteasy.reactive.RestResponse;
import org.jspecify.annotations.Nullable;

/// OAuth2's client-credentials flow, in which an API key is the client's secret. It is the one route that needs no
/// key in a header.
@Path(TokenResource.PATH)
@RunOnVirtualThread
public final class TokenResource {
    public static final String PATH = "/iceberg/v1/oauth/tokens";

    private static final String EXCHANGE = "urn:ietf:params:oauth:grant-type:token-exchange";
    private static final String BASIC = "Basic ";

    /// What Iceberg's clients, their signers and those written for Polaris ask for by default. None asks for less than
    /// all.
    private static final Set<String> WHOLE_SCOPES = Set.of("", "catalog", "sign", "PRINCIPAL_ROLE:ALL");

    private final Authenticator authenticator;
    private final AuditLog audit;

    TokenResource(Authenticator authenticator, AuditLog audit) {
        this.authenticator = authenticator;
        this.audit = audit;
    }

    @POST
    public RestResponse<byte[]> issue(RoutingContext request, String body) {
        request.response().putHeader("Cache-Control", "no-store");
        try {
            Map<String, String> form = RESTUtil.decodeFormData(body);
            String grant = form.getOrDefault("grant_type", "");
            if (!grant.equals("client_credentials") && !grant.equals(EXCHANGE)) {
                return error(
                        400, "unsupported_grant_type", "The grant types are client_credentials and token exchange");
            }
            if (!WHOLE_SCOPES.containsAll(List.of(form.getOrDefault("scope", "").split(" ")))) {
                return error(
                        400, "invalid_scope", "A token has all the grants of its key, so the only scope is 'catalog'");
            }
            // Iceberg's client renews a token by exchanging it, and sends its secret too once the token has expired.
            Caller caller = Stream.of(
                            form.get(grant.equals(EXCHANGE) ? "subject_token" : "client_secret"),
                            form.containsKey("actor_token") ? null : basicSecret(request))
                    .filter(Objects::nonNull)
                    .flatMap(secret -> authenticator.authenticate(secret).stream())
                    .findFirst()
                    .orElseThrow(() -> ErrorCode.UNAUTHENTICATED.error("The client's secret must be a valid API key"));
            Authenticator.Token token = authenticator.issue(caller);
            audit.note(new AuditEvent(caller.name(), "issue_token", null, true, AuditEvent.Outcome.DONE, "", 200));
            return Reply.of(Map.of(
                            "access_token",
                            token.secret(),
                            "token_type",
                            "bearer",
                            "expires_in",
                            token.lifetime().toSeconds(),
                            "issued_token_type",
                            "urn:ietf:params:oauth:token-type:access_token"))
                    .toResponse();
        } catch (IllegalArgumentException _) {
            return error(400, "invalid_request", "The body must be a form, and a Basic header must be Base64");
        } catch (MonodonException e) {
            if (e.code() != ErrorCode.UNAUTHENTICATED) {
                return Errors.reply(e).toResponse();
            }
            audit.note(AuditEvent.unauthenticated(AuditEvent.ANONYMOUS));
            return error(401, "invalid_client", String.valueOf(e.getMessage()));
        }
    }

    private static @Nullable String basicSecret(RoutingContext request) {
        String header = request.request().getHeader("Authorization");
        if (header == null || !header.regionMatches(true, 0, BASIC, 0, BASIC.length())) {
            return null;
        }
        String pair = new String(
                Base64.getDecoder().decode(header.substring(BASIC.length()).strip()), UTF_8);
        return pair.substring(pair.lastIndexOf(':') + 1);
    }

    private static RestResponse<byte[]> error(int status, String error, String description) {
        return new Reply(status, IcebergJson.bytes(Map.of("error", error, "error_description", description)), null)
                .toResponse();
    }
}
