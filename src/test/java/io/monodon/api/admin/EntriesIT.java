package io.monodon.api.admin;

import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.testing.Server;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EntriesIT {
    private final Server server = Server.shared();

    @Test
    void listsChildrenInPages() {
        String top = "entries" + System.nanoTime();
        for (String id : List.of(top, top + "$a.b", top + "$c%2Fd", top + "$e")) {
            server.request().post("/v1/namespace/" + id + "/create").then().statusCode(200);
        }

        var first = server.request()
                .get("/api/v1/entries/" + top + "/children?limit=2")
                .jsonPath();
        assertThat(first.getList("items.id")).containsExactly(top + ".`a.b`", top + ".c/d");
        assertThat(first.getString("next")).isEqualTo("c/d");
        assertThat(server.request()
                        .get("/api/v1/entries/" + top + "/children?after=c%2Fd")
                        .jsonPath()
                        .getList("items.name"))
                .containsExactly("e");
        assertThat(server.request()
                        .get("/api/v1/entries/" + top + ".c%2Fd")
                        .jsonPath()
                        .getString("kind"))
                .isEqualTo("namespace");
    }

    @ParameterizedTest
    @CsvSource({
        "entries/a..b,400,invalid_input",
        "entries/$/children?limit=x,400,invalid_input",
        "entries/$/children?limit=0,400,invalid_input",
        "entries/nothing,404,table_not_found",
        "nothing,404,unsupported"
    })
    void namesTheCauseOfAFailure(String path, int status, String code) {
        var reply = server.request().get("/api/v1/" + path);

        assertThat(reply.statusCode()).isEqualTo(status);
        assertThat(reply.jsonPath().getString("code")).isEqualTo(code);
    }
}
