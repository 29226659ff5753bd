package io.monodon.storage.roots;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.monodon.storage.ObjectStore;
import io.monodon.storage.RangeCache;
import io.monodon.storage.StorageProvider;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProvidersTest {
    @TempDir
    Path dataDir;

    @Test
    void readsNamedRootsBesideTheDefault() throws IOException {
        Map<String, ObjectStore> roots = open(Map.of(
                "MONODON_STORAGE_COLD_DATA_LOCATION", "s3a://bucket/cold/",
                "MONODON_STORAGE_COLD_DATA_ENDPOINT", "http://127.0.0.1:1",
                "MONODON_STORAGE_COLD_DATA_ACCESS_KEY_ID", "id",
                "MONODON_STORAGE_COLD_DATA_SECRET_ACCESS_KEY", "secret",
                "AWS_REGION", "eu-west-1"));
        assertThat(roots.get("default").location()).isEqualTo(dataDir.toRealPath() + "/warehouse");
        assertThat(roots.get("cold_data").location()).isEqualTo("s3://bucket/cold");
        assertThat(roots.get("cold_data").provider().describe(StorageProvider.Client.ICEBERG))
                .containsEntry("s3.endpoint", "http://127.0.0.1:1")
                .containsEntry("client.region", "eu-west-1")
                .containsEntry("s3.path-style-access", "true");
    }

    @Test
    void namesWhatIsMissingOrMisspelt() {
        assertThatThrownBy(() -> open(Map.of("MONODON_STORAGE_A_REGION", "x")))
                .hasMessageContaining("needs MONODON_STORAGE_A_LOCATION");
        assertThatThrownBy(() -> open(Map.of("MONODON_STORAGE_A_URL", "x")))
                .hasMessageContaining("MONODON_STORAGE_A_URL is not a setting");
    }

    private Map<String, ObjectStore> open(Map<String, String> environment) {
        return Providers.openRoots(environment, dataDir, new RangeCache(0));
    }
}
