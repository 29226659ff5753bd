package io.monodon.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SecretSettingsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            postgres://ann:s3cret@db/lake                                | //db/lake                                   | s3cret
            postgresql://ann:a%3Fb+c@d/e#f%@db:6543/lake?sslmode=require | //db:6543/lake?sslmode=require              | a?b+c@d/e#f%
            postgres://ann:s3cret@[::1]:5432,b/lake?connect_timeout=5    | //[::1]:5432,b/lake?connectTimeout=5        | s3cret
            postgres://ann:s3cret@db                                     | //db/                                       | s3cret
            jdbc:postgresql://ann:s3cret@db/lake                         | //db/lake                                   | s3cret
            jdbc:postgresql://db/lake?user=ann&password=a+b@c&ssl=true   | //db/lake?ssl=true                          | a b@c
            jdbc:postgresql:lake?password=s3cret&user=ann                | lake                                        | s3cret
            """)
    void partsTheDatabasesUrlFromItsPassword(String given, String address, String password) {
        assertThat(DatabaseUrl.parse(given))
                .isEqualTo(new DatabaseUrl("jdbc:postgresql:" + address, Map.of("user", "ann", "password", password)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mysql://ann:s3cret@db/lake",
                "postgres://ann:s3cret?x@db/lake",
                "host=db password=s3cret",
                "jdbc:postgresql://db/lake;password=s3cret",
                "postgres://ann:s3cret/lake"
            })
    void neverQuotesAUrlThatItRefuses(String given) {
        assertThatThrownBy(() -> DatabaseUrl.parse(given))
                .hasMessageContaining("MONODON_DATABASE_URL")
                .hasMessageNotContaining("s3cret");
    }

    @Test
    void refusesAPasswordInAnyOtherAddress() {
        Map.of(
                        "MONODON_STORAGE_A_ENDPOINT",
                        "https://key:s3cret@store",
                        "MONODON_STORAGE_A_LOCATION",
                        "s3://key:s3cret/x@bucket/a",
                        "MONODON_OIDC_ISSUER",
                        "https://s3cret@issuer",
                        "MONODON_URL",
                        "ann:s3cret@server",
                        "OTEL_EXPORTER_OTLP_ENDPOINT",
                        "http://a:s3cret@collector")
                .forEach((name, value) -> assertThatThrownBy(() -> Settings.checkAddresses(Map.of(name, value)))
                        .hasMessageContaining(name)
                        .hasMessageNotContaining("s3cret"));
        assertThatCode(() -> Settings.checkAddresses(Map.of(
                        "MONODON_STORAGE_A_LOCATION", "s3://bucket/a@b", "MONODON_STORAGE_B_LOCATION", "/home/a@b")))
                .doesNotThrowAnyException();
    }
}
