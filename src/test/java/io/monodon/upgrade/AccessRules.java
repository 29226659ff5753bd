package io.monodon.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.testing.Ids;
import io.monodon.testing.Principal;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import java.util.List;
import java.util.Map;

/// Keys, a role, grants, protection, a policy, a dropped table, and the audit log of all that.
final class AccessRules implements Stored {
    private Principal reader;
    private Principal writer;
    private Principal revoked;

    @Override
    public void write(Server release) {
        var sandbox = new Sandbox(release, NAMESPACE);
        List.of("granted", "dropped").forEach(sandbox::createLance);
        reader = Principal.create(release);
        writer = Principal.create(release).with("old.granted", "write").with("old.dropped", "write");
        revoked = Principal.create(release).with(NAMESPACE, "read");
        revoked.revokeKey();
        for (String path : List.of(
                "subjects/role:analyst",
                "subjects/" + reader.subject() + "/roles/role:analyst",
                "entries/old/grants/role:analyst/read",
                "entries/old.granted/protection")) {
            release.request().put("/api/v1/" + path).then().statusCode(204);
        }
        release.request()
                .contentType("application/json")
                .body(Map.of("keep_for", "P30D", "skip", List.of("compact")))
                .put("/api/v1/entries/old.granted/policy")
                .then()
                .statusCode(200);
        release.request().post(sandbox.lancePath("dropped", "drop")).then().statusCode(200);
    }

    @Override
    public JsonNode read(Server server) {
        var seen = (ObjectNode) Stored.run(server, """
                const seen = { audit: keyed((await get("audit?action=grant")).items, "number") };
                assert.notDeepEqual(seen.audit, {});
                for (const path of ["subjects", "entries/old/children", "entries/old/grants", "entries/old.granted", "entries/old.granted/grants"]) {
                  seen[path] = await get(path);
                }
                for (const { subject } of seen.subjects.items.filter(({ subject }) => subject.startsWith("service:"))) {
                  seen[`keys of ${subject}`] = await get(`subjects/${subject}/keys`);
                }
                seen.policy = (await get("entries/old.granted/policy")).own;
                assert.equal(seen.policy.skip[0], "compact");
                seen.dropped = (await get("dropped")).items.map(({ id, uuid }) => ({ id, uuid }));
                return seen;
                """);
        var sandbox = new Sandbox(server, NAMESPACE);
        for (Principal caller : List.of(reader, writer, revoked)) {
            seen.putArray(caller.subject())
                    .add(sandbox.count(caller.request(), "granted").statusCode())
                    .add(sandbox.count(caller.request(), "history").statusCode());
        }
        return seen;
    }

    @Override
    public void use(Server today) {
        var sandbox = new Sandbox(today, NAMESPACE);
        today.request().post(sandbox.dropped("dropped") + "/restore").then().statusCode(200);
        for (String table : List.of("granted", "dropped")) {
            assertThat(List.of(reader, writer, revoked))
                    .map(caller -> sandbox.lance(caller.request(), table, "insert", Ids.upload(3, 5))
                            .statusCode())
                    .containsExactly(403, 200, 401);
            assertThat(sandbox.count(reader.request(), table).asString()).isEqualTo("5");
        }
        assertThat(today.request().post(sandbox.lancePath("granted", "drop")).asString())
                .contains("protected");
    }
}
