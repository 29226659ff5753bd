package io.monodon.access;

import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.access.Route.Level;
import io.monodon.testing.Iceberg;
import io.monodon.testing.Principal;
import io.monodon.testing.S3;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import io.restassured.response.Response;
import io.restassured.specification.RequestSpecification;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.rest.RESTCatalog;
import org.jose4j.lang.JoseException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/// Walks every route as callers of each level. `access/routes.txt` says who is let through.
class RouteAccessIT {
    private static Server server;
    private static Map<String, String> placeholders;
    private static Map<Level, Principal> callers;
    private static Principal revoked;

    @BeforeAll
    static void createEntries() throws IOException, JoseException {
        server = StandIns.shared().server();
        Sandbox sandbox = StandIns.shared().sandbox("lent");
        sandbox.createLance("l");
        sandbox.createLance("gone");
        server.request().post(sandbox.lancePath("gone", "drop")).then().statusCode(200);
        RESTCatalog iceberg = Iceberg.connect(server);
        String location = Sandbox.post(
                        server.request(), sandbox.icebergPath("tables"), Map.of("name", "i", "schema", Sandbox.SCHEMA))
                .path("metadata.location");
        iceberg.buildView(sandbox.identifier("v"))
                .withSchema(Sandbox.SCHEMA)
                .withDefaultNamespace(Namespace.empty())
                .withQuery("spark", "SELECT 1")
                .create();
        Sandbox.post(
                        server.request(),
                        "/iceberg/polaris/v1/namespaces/" + sandbox.name() + "/generic-tables",
                        Map.of("name", "g", "format", "csv"))
                .then()
                .statusCode(200);
        String job = Sandbox.post(server.request(), "/api/v1/entries/" + sandbox.id("l") + "/check", Map.of())
                .path("id");
        placeholders = Map.of(
                "NS",
                sandbox.name(),
                "JOB",
                job,
                "DROPPED",
                sandbox.dropped("gone").replaceAll(".*/", ""),
                "OBJECT",
                location.replace("s3:/", S3.shared().url()) + "/data/file");
        callers = Map.of(
                Level.ANYONE, Principal.create(server),
                Level.READER, Principal.create(server).with(sandbox.name(), "read"),
                Level.WRITER, Principal.create(server).with(sandbox.name(), "write"));
        revoked = Principal.create(server).with(sandbox.name(), "own");
    }

    @Test
    void letsEachCallerThroughOnlyUpToTheirLevel() throws IOException {
        // The server remembers whom a key stands for, and must still notice that it has been revoked.
        revoked.request().get("/api/v1/me").then().statusCode(200);
        revoked.revokeKey();
        var wrong = new ArrayList<String>();
        for (Route route : Route.all()) {
            if (route.level() != Level.OPEN) {
                expect(route, "no key", server.anonymous(), status -> status == 401, wrong);
                expect(route, "a revoked key", revoked.request(), status -> status == 401, wrong);
            }
            for (Level level : List.of(Level.ANYONE, Level.READER, Level.WRITER)) {
                int refusal = route.hidden() && level == Level.ANYONE ? 404 : 403;
                IntPredicate right = level.compareTo(route.level()) < 0
                        ? status -> status == refusal
                        : status -> status != 401 && status != 403 && status < 500;
                expect(route, level.name(), callers.get(level).request(), right, wrong);
            }
        }
        assertThat(wrong).isEmpty();
    }

    @Test
    void noRouteOfTheAdminApiIgnoresABodyAFieldOrAParameter() throws IOException {
        var wrong = new ArrayList<String>();
        for (Route route : Route.all()) {
            if (!route.path().startsWith("/api/v1/")) {
                continue;
            }
            var variants = new ArrayList<>(List.of(new Route(
                    route.level(),
                    false,
                    route.method(),
                    route.path() + (route.path().contains("?") ? "&" : "?") + "columns_only=a",
                    route.body())));
            if (!route.body().equals("ROWS")) {
                // A stray field in each object of the body in turn, but for what follows Iceberg's protocol.
                String body = route.body().isEmpty() ? "{}" : route.body();
                for (int at = body.indexOf('{');
                        at >= 0 && !body.substring(0, at).contains("iceberg");
                        at = body.indexOf('{', at + 1)) {
                    String stray = "\"columns_only\": [\"a\"]" + (body.charAt(at + 1) == '}' ? "" : ",");
                    variants.add(new Route(
                            route.level(),
                            false,
                            route.method(),
                            route.path(),
                            new StringBuilder(body).insert(at + 1, stray).toString()));
                }
            }
            for (Route variant : variants) {
                Response reply = variant.send(server.request(), placeholders);
                if (reply.statusCode() != 400 || !reply.asString().matches(".*(columns_only|takes no body).*")) {
                    wrong.add(variant + " answered " + reply.statusCode() + " " + reply.asString());
                }
            }
        }
        assertThat(wrong).isEmpty();
        server.request().get("/api/v1/jobs?limit=1&limit=2").then().statusCode(400);
        server.request()
                .body("{\"filter\": \"id = 1\", \"filter\": \"true\"}")
                .post(Route.filled("/api/v1/entries/NS.l/erase", placeholders))
                .then()
                .statusCode(400);
    }

    private static void expect(
            Route route, String who, RequestSpecification caller, IntPredicate right, List<String> wrong) {
        Response reply = route.send(caller, placeholders);
        if (!right.test(reply.statusCode())) {
            wrong.add("%s %s answered %s with %d %s"
                    .formatted(route.method(), route.path(), who, reply.statusCode(), reply.asString()));
        }
    }
}
