package io.monodon.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.monodon.base.ErrorCode;
import io.monodon.model.Caller;
import java.security.MessageDigest;
import java.util.Optional;

/// Turns a presented key into a caller.
public final class Authenticator {
    private final byte[] adminKey;

    public Authenticator(String adminKey) {
        if (adminKey.isBlank()) {
            throw ErrorCode.INVALID_INPUT.error("The admin key is empty");
        }
        this.adminKey = adminKey.getBytes(UTF_8);
    }

    public Optional<Caller> authenticate(String key) {
        return MessageDigest.isEqual(key.getBytes(UTF_8), adminKey) ? Optional.of(Caller.ADMIN) : Optional.empty();
    }
}
