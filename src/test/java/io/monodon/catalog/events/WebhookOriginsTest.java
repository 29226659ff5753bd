package io.monodon.catalog.events;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.monodon.base.MonodonException;
import java.net.InetAddress;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Nothing here connects, or looks a name up.
class WebhookOriginsTest {
    private final WebhookOrigins origins = WebhookOrigins.parse("https://Hooks.example.com:443/, http://10.0.0.5:8080");

    @ParameterizedTest
    @ValueSource(
            strings = {"https://hooks.example.com/a?b=c", "HTTPS://HOOKS.example.com:443", "http://10.0.0.5:8080/"})
    void allowsAnyPathAtAListedOrigin(String url) {
        assertThat(origins.check(url)).hasToString(url);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "http://hooks.example.com/",
                "https://hooks.example.com:8443/",
                "https://a.hooks.example.com/",
                "https://hooks.example.com.example.org/",
                "https://hooks.example.com@example.org/",
                "https://user:word@hooks.example.com/",
                "https://example.org\\@hooks.example.com/",
                "https://example.org#@hooks.example.com/",
                "http://10.0.0.5/",
                "file:///hooks.example.com",
                "hooks.example.com",
                ""
            })
    void refusesAllElse(String url) {
        assertThatThrownBy(() -> origins.check(url)).isInstanceOf(MonodonException.class);
    }

    @Test
    void allowsNothingByDefaultAndRefusesASettingThatItWouldMisread() {
        assertThatThrownBy(() -> WebhookOrigins.parse("").check("https://hooks.example.com/token"))
                .hasMessageContaining("MONODON_WEBHOOK_ORIGINS")
                .hasMessageNotContaining("token");
        for (String setting : List.of("*", "https://*.example.com", "example.com", "https://example.com/only")) {
            assertThatThrownBy(() -> WebhookOrigins.parse(setting)).hasMessageContaining("must list origins");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "127.0.0.1",
                "::1",
                "0.0.0.0",
                "169.254.0.9",
                "::ffff:169.254.0.9",
                "fe80::1",
                "fd00:ec2::254",
                "224.0.0.1"
            })
    void refusesANameThatLeadsToThisMachineOrItsCloud(String address) {
        assertThatThrownBy(() -> WebhookOrigins.checkAddress("hooks.example.com", InetAddress.ofLiteral(address)))
                .hasMessageContaining("no webhook may go");
    }

    @ParameterizedTest
    @CsvSource({"hooks.example.com,192.0.2.1", "hooks.svc,10.0.0.5", "localhost,127.0.0.1", "[::1],::1"})
    void allowsOtherAddresses(String host, String address) {
        assertThatCode(() -> WebhookOrigins.checkAddress(host, InetAddress.ofLiteral(address)))
                .doesNotThrowAnyException();
    }
}
