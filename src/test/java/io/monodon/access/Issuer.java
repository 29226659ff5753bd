package io.monodon.access;

import com.sun.net.httpserver.HttpServer;
import java.security.PrivateKey;
import java.util.function.Consumer;
import org.jose4j.jwk.JsonWebKeySet;
import org.jose4j.jwk.RsaJsonWebKey;
import org.jose4j.jwk.RsaJwkGenerator;
import org.jose4j.jws.JsonWebSignature;
import org.jose4j.jwt.JwtClaims;
import org.jose4j.lang.JoseException;

/// A stand-in for an OpenID Connect issuer, which signs whatever claims a test asks for.
final class Issuer {
    static final String AUDIENCE = "monodon";

    private final RsaJsonWebKey key;
    private final String url;

    Issuer(HttpServer http) throws JoseException {
        url = "http://127.0.0.1:" + http.getAddress().getPort() + "/realm";
        key = RsaJwkGenerator.generateJwk(2048);
        key.setKeyId("first");
        StandIns.serve(
                http,
                "/realm/.well-known/openid-configuration",
                _ -> "{\"issuer\": \"%1$s\", \"jwks_uri\": \"%1$s/keys\"}".formatted(url));
        StandIns.serve(http, "/realm/keys", _ -> new JsonWebKeySet(key).toJson());
    }

    String url() {
        return url;
    }

    /// A token that is valid, but for what `change` does to its claims.
    String token(String user, Consumer<JwtClaims> change) throws JoseException {
        return token(user, change, key.getPrivateKey());
    }

    String token(String user, Consumer<JwtClaims> change, PrivateKey signer) throws JoseException {
        var claims = new JwtClaims();
        claims.setIssuer(url);
        claims.setAudience(AUDIENCE);
        claims.setSubject(user);
        claims.setIssuedAtToNow();
        claims.setExpirationTimeMinutesInTheFuture(10);
        change.accept(claims);
        var signature = new JsonWebSignature();
        signature.setPayload(claims.toJson());
        signature.setAlgorithmHeaderValue("RS256");
        signature.setKeyIdHeaderValue(key.getKeyId());
        signature.setKey(signer);
        return signature.getCompactSerialization();
    }
}
