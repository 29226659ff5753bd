package io.monodon.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.monodon.base.Digests;
import java.security.SecureRandom;
import java.util.HexFormat;

/// The making and hashing of keys and tokens. They are 256 random bits, so a plain hash keeps them safe.
final class Secrets {
    static final String KEY = "mdk_";
    static final String TOKEN = "mdt_";
    static final String ADMIN_TOKEN = "mda_";

    private static final SecureRandom RANDOM = new SecureRandom();

    private Secrets() {}

    static String generate(String prefix) {
        var bytes = new byte[32];
        RANDOM.nextBytes(bytes);
        return prefix + HexFormat.of().formatHex(bytes);
    }

    static byte[] hash(String secret) {
        return Digests.sha256().digest(secret.getBytes(UTF_8));
    }
}
