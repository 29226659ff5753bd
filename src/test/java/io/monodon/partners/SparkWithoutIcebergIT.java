package io.monodon.partners;

import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("partner")
class SparkWithoutIcebergIT {
    private final Server server = Server.shared();

    @Test
    void refusesAJvmThatMayTakeTheWrongBranch(@TempDir Path folder) throws IOException {
        String settings =
                SparkLanceIT.settings(server, server.key()).strip() + "\nspark.sql.defaultCatalog=spark_catalog";
        try (var spark = new Spark(settings, Map.of("JIT", "-XX:+SplitIfBlocks"), folder)) {
            assertThat(spark.failure("SHOW NAMESPACES IN lance")).contains("-XX:-SplitIfBlocks");
        }
    }

    @Test
    void refreshesViewsOfLanceAndSaysWhatThoseOfIcebergLack(@TempDir Path folder) throws IOException {
        Sandbox lance = Sandbox.create(server);
        lance.createLance("source");
        SparkDerivedCases.createView(lance, server.request(), "SELECT * FROM %s");
        Sandbox iceberg = Sandbox.create(server);
        iceberg.createIceberg("source");
        SparkDerivedCases.createView(iceberg, server.request(), "SELECT * FROM %s");

        String settings = SparkLanceIT.settings(server, server.key()).strip() + "\nspark.sql.defaultCatalog=lance";
        try (Spark spark = Spark.withoutIceberg(settings, folder)) {
            String refresh = "CALL lance.system.refresh_view('%s')";
            assertThat(spark.sql(refresh.formatted(lance.id("v")))).containsExactly("2,3,0,0,1");
            assertThat(spark.failure(refresh.formatted(iceberg.id("v")))).contains("lacks Iceberg's runtime");
        }
    }
}
