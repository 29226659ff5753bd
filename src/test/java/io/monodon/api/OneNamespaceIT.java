package io.monodon.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.monodon.testing.Iceberg;
import io.monodon.testing.Ids;
import io.monodon.testing.Server;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

class OneNamespaceIT {
    private final Server server = Server.shared();

    private int lance(String route, byte[] body) {
        return server.request().body(body).post("/v1/" + route).statusCode();
    }

    @Test
    void aNameIsOneTableAndEachProtocolActsOnlyOnItsOwn() throws IOException {
        String space = "both" + UUID.randomUUID();
        var schema = new Schema(Types.NestedField.required(1, "id", Types.LongType.get()));
        TableIdentifier ice = TableIdentifier.of(space, "ice");
        TableIdentifier lance = TableIdentifier.of(space, "lance");
        try (RESTCatalog iceberg = Iceberg.connect(server)) {
            iceberg.createNamespace(Namespace.of(space));
            Iceberg.append(iceberg.createTable(ice, schema), List.of(List.of(1L)));
            assertThat(lance("table/" + space + "$lance/create", Ids.upload(0, 3)))
                    .isEqualTo(200);

            assertThatThrownBy(() -> iceberg.createTable(lance, schema)).hasMessageContaining("already exists");
            assertThat(iceberg.dropTable(lance, true)).isFalse();
            assertThat(lance("table/" + space + "$ice/create?mode=overwrite", Ids.upload(0, 1)))
                    .isEqualTo(409);
            assertThat(lance("table/" + space + "$ice/drop", new byte[0])).isEqualTo(404);
            assertThat(lance("namespace/" + space + "/drop?behavior=cascade", new byte[0]))
                    .isEqualTo(409);

            assertThat(iceberg.listTables(Namespace.of(space))).containsExactly(ice);
            assertThat(server.request()
                            .get("/v1/namespace/" + space + "/table/list")
                            .asString())
                    .isEqualTo("{\"tables\":[\"lance\"]}");
            assertThat(Iceberg.read(iceberg.loadTable(ice))).containsExactly(List.of(1L));
            assertThat(server.request()
                            .post("/v1/table/" + space + "$lance/count_rows")
                            .asString())
                    .isEqualTo("3");
        }
    }
}
