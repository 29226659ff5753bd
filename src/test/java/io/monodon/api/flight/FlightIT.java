package io.monodon.api.flight;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.Any;
import com.google.protobuf.Message;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.netty.NettyChannelBuilder;
import io.monodon.testing.Principal;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.arrow.flight.impl.Flight;
import org.apache.arrow.flight.sql.impl.FlightSql;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/// Flight's calls one by one, in orders that the drivers do not use.
class FlightIT {
    private final Server server = Server.shared();
    private final Sandbox sandbox = Sandbox.create(server);
    private ManagedChannel channel;

    @BeforeEach
    void connect() throws InterruptedException {
        channel = NettyChannelBuilder.forAddress(
                        "127.0.0.1", URI.create(server.flightUrl()).getPort())
                .usePlaintext()
                .build();
    }

    @AfterEach
    void disconnect() {
        channel.shutdownNow();
    }

    /// A call whose replies are read only as far as they are asked for.
    private final class Reply extends ClientCall.Listener<byte[]> {
        final ClientCall<byte[], byte[]> call;
        final Collection<byte[]> messages = new ConcurrentLinkedQueue<>();
        final CompletableFuture<?> begun = new CompletableFuture<>();
        final CompletableFuture<Status> status = new CompletableFuture<>();

        Reply(String key, String method, byte[] request) {
            var headers = new Metadata();
            headers.put(Metadata.Key.of("x-api-key", Metadata.ASCII_STRING_MARSHALLER), key);
            call = channel.newCall(FlightService.describe(method), CallOptions.DEFAULT);
            call.start(this, headers);
            call.sendMessage(request);
            call.halfClose();
            call.request(1);
        }

        Reply(String key, String method, Message request) {
            this(key, method, request.toByteArray());
        }

        @Override
        public void onMessage(byte[] message) {
            messages.add(message);
            begun.complete(null);
        }

        @Override
        public void onClose(Status end, Metadata trailers) {
            status.complete(end);
            begun.complete(null);
        }

        Status.Code end() {
            call.request(Integer.MAX_VALUE);
            return status.orTimeout(1, TimeUnit.MINUTES).join().getCode();
        }

        byte[] only() {
            assertThat(end()).as("%s", status.join()).isEqualTo(Status.Code.OK);
            return messages.iterator().next();
        }
    }

    private static Flight.FlightDescriptor command(String query) {
        return Flight.FlightDescriptor.newBuilder()
                .setType(Flight.FlightDescriptor.DescriptorType.CMD)
                .setCmd(Any.pack(FlightSql.CommandStatementQuery.newBuilder()
                                .setQuery(query)
                                .build())
                        .toByteString())
                .build();
    }

    private Flight.FlightInfo poll(String key, String query) throws IOException {
        Flight.PollInfo polled = Flight.PollInfo.parseFrom(new Reply(key, "PollFlightInfo", command(query)).only());
        assertThat(polled.hasFlightDescriptor()).isFalse();
        assertThat(polled.getInfo().getEndpoint(0).getLocationList()).isEmpty();
        return polled.getInfo();
    }

    private Reply fetch(String key, Flight.FlightInfo info) {
        return new Reply(key, "DoGet", info.getEndpoint(0).getTicket());
    }

    private Reply cancel(String key, Flight.FlightInfo info) {
        return new Reply(
                key,
                "DoAction",
                Flight.Action.newBuilder()
                        .setType("CancelFlightInfo")
                        .setBody(Flight.CancelFlightInfoRequest.newBuilder()
                                .setInfo(info)
                                .build()
                                .toByteString())
                        .build());
    }

    @Test
    void aWriteRunsOnceHoweverItsTicketIsUsed() throws IOException {
        sandbox.createLance("t");
        String insert = "INSERT INTO " + sandbox.id("t") + " (id) VALUES (9)";
        new Reply(server.key(), "GetSchema", command(insert)).only();
        Flight.FlightInfo info = poll(server.key(), insert);
        assertThat(sandbox.count(server.request(), "t").asString()).isEqualTo("4");
        for (int i = 0; i < 2; i++) {
            Reply result = fetch(server.key(), info);
            assertThat(result.end()).isEqualTo(Status.Code.OK);
            assertThat(result.messages).hasSize(2);
        }
        assertThat(sandbox.count(server.request(), "t").asString()).isEqualTo("4");
    }

    @Test
    void aSubjectsLimitsHoldHereToo() throws IOException {
        Principal caller = Principal.create(server);
        Flight.FlightInfo endless = poll(caller.key(), "FROM range(100000000000)");
        server.request()
                .body("{\"concurrent_requests\": 1}")
                .put("/api/v1/subjects/" + caller.subject() + "/limits")
                .then()
                .statusCode(204);
        Reply running = fetch(caller.key(), endless);
        running.begun.join();
        Reply refused = fetch(caller.key(), endless);
        assertThat(refused.end()).isEqualTo(Status.Code.RESOURCE_EXHAUSTED);
        assertThat(refused.status.join().getDescription()).contains("concurrent_requests");
        caller.request().get("/api/v1/me").then().statusCode(429);
        running.call.cancel("Done", null);
    }

    @Test
    void aTicketGivesNoAccessAndItsUseIsAuditedAndMeasured() throws IOException {
        sandbox.createLance("t");
        Principal stranger = Principal.create(server);
        Flight.FlightInfo info = poll(server.key(), "FROM " + sandbox.id("t"));
        assertThat(fetch(stranger.key(), info).end()).isEqualTo(Status.Code.PERMISSION_DENIED);
        assertThat(fetch("", info).end()).isEqualTo(Status.Code.UNAUTHENTICATED);
        assertThat(fetch(stranger.with(sandbox.name(), "read").key(), info).end())
                .isEqualTo(Status.Code.OK);
        assertThat(server.request()
                        .get("/api/v1/audit?caller=" + stranger.subject())
                        .as(JsonNode.class)
                        .path("items"))
                .map(event -> Stream.of("action", "object", "allowed", "detail", "status")
                        .map(field -> event.path(field).asText())
                        .collect(Collectors.joining(" ")))
                .containsExactlyInAnyOrder(
                        "read " + sandbox.id("t") + " false FLIGHT DoGet 403",
                        "read " + sandbox.id("t") + " true FLIGHT DoGet 200");
        assertThat(server.request().get("/q/metrics").asString()).contains("route=\"FLIGHT DoGet\",status=\"403\"");
    }

    @Test
    void anUnreadResultWaitsUntilItsOwnCallerCancelsIt() throws IOException {
        Flight.FlightInfo info = poll(server.key(), "FROM range(1000000000000)");
        assertThat(cancel(server.key(), info).end()).isEqualTo(Status.Code.NOT_FOUND);
        Reply rows = fetch(server.key(), info);
        rows.begun.join();
        assertThat(cancel(Principal.create(server).key(), info).end()).isEqualTo(Status.Code.NOT_FOUND);
        assertThat(cancel(server.key(), info).end()).isEqualTo(Status.Code.OK);
        assertThat(rows.end()).isEqualTo(Status.Code.CANCELLED);
        assertThat(rows.messages.stream().mapToLong(message -> message.length).sum())
                .isLessThan(20 << 20);
    }

    @Test
    void damagedMessagesAreRefusedAsSuch() throws IOException {
        var random = new Random(22);
        Map<String, Message> valid = new TreeMap<>(Map.of(
                "DoGet",
                        poll(server.key(), "SHOW SCHEMAS LIMIT 1")
                                .getEndpoint(0)
                                .getTicket(),
                "GetFlightInfo", command("SHOW SCHEMAS LIMIT 1"),
                "DoPut",
                        Flight.FlightData.newBuilder()
                                .setFlightDescriptor(command("SHOW SCHEMAS LIMIT 1"))
                                .setDataHeader(
                                        Rows.encode(new Schema(List.of())).substring(8))
                                .build()));
        valid.forEach((method, message) -> {
            for (int i = 0; i < 40; i++) {
                byte[] bytes = message.toByteArray();
                bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
                var reply = new Reply(server.key(), method, bytes);
                assertThat(reply.end())
                        .as("%s", reply.status.join())
                        .isIn(Status.Code.OK, Status.Code.INVALID_ARGUMENT, Status.Code.UNIMPLEMENTED);
            }
        });
        assertThat(new Reply(server.key(), "DoGet", new byte[FlightService.LARGEST_MESSAGE + 1]).end())
                .isEqualTo(Status.Code.RESOURCE_EXHAUSTED);
    }

    @Test
    void startsWithoutFlightIfTheNextPortIsTakenUnlessThatWasAskedFor() throws Exception {
        try (Server other = Server.start(Map.of("MONODON_FLIGHT_PORT", "off"));
                var taken = new ServerSocket(other.port() + 1, 1, InetAddress.getLoopbackAddress())) {
            other.set("MONODON_FLIGHT_PORT", "");
            other.restart();
            assertThat(other.log())
                    .contains("Port " + taken.getLocalPort() + " cannot be opened for Flight SQL")
                    .doesNotContain("grpc:");
            other.set("MONODON_FLIGHT_PORT", "" + taken.getLocalPort());
            assertThatThrownBy(other::restart).hasMessageContaining("choose another with MONODON_FLIGHT_PORT");
        }
    }
}
