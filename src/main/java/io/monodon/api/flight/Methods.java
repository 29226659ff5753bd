package io.monodon.api.flight;

import com.google.protobuf.Any;
import com.google.protobuf.Message;
import io.monodon.base.ErrorCode;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.arrow.flight.impl.Flight;
import org.apache.arrow.flight.sql.impl.FlightSql;
import org.apache.arrow.vector.types.pojo.Schema;

/// Flight's methods, each of which hands its command to the class that serves it.
@Singleton
record Methods(StatementCalls statements, PreparedCalls prepared, CatalogCalls catalog, RunningQueries running) {
    private static final String CREATE_PREPARED = "CreatePreparedStatement";
    private static final String CLOSE_PREPARED = "ClosePreparedStatement";
    private static final String CANCEL = "CancelFlightInfo";

    Map<String, Consumer<Call>> byName() {
        return Map.of(
                "Handshake", this::handshake,
                "GetFlightInfo", call -> call.send(info(call)),
                "PollFlightInfo",
                        call -> call.send(Flight.PollInfo.newBuilder()
                                .setInfo(info(call))
                                .setProgress(1)
                                .build()),
                "GetSchema", this::schema,
                "DoGet", this::get,
                "DoPut", this::put,
                "DoExchange", this::exchange,
                "DoAction", this::act,
                "ListActions", this::listActions);
    }

    /// A client that signs in with a password wants a token for its later calls, and its key is one.
    private void handshake(Call call) {
        Credentials.password(call).ifPresent(key -> call.putHeader("authorization", "Bearer " + key));
        call.send(Flight.HandshakeResponse.getDefaultInstance());
    }

    private Flight.FlightInfo info(Call call) {
        Flight.FlightDescriptor descriptor = call.first(Flight.FlightDescriptor.parser());
        Any command = Messages.any(descriptor.getCmd());
        Offer offer = statementOf(command)
                .map(statement -> statements.offer(statement, call))
                .orElseGet(() -> new Offer(CatalogCalls.schemaOf(command), command));
        // An endpoint without a location is fetched where the client already is, so no key is sent elsewhere.
        return Flight.FlightInfo.newBuilder()
                .setSchema(Rows.encode(offer.schema()))
                .setFlightDescriptor(descriptor)
                .addEndpoint(Flight.FlightEndpoint.newBuilder()
                        .setTicket(Flight.Ticket.newBuilder()
                                .setTicket(offer.ticket().toByteString())))
                .setTotalRecords(-1)
                .setTotalBytes(-1)
                .build();
    }

    private void schema(Call call) {
        Any command = Messages.any(call.first(Flight.FlightDescriptor.parser()).getCmd());
        Schema schema = statementOf(command)
                .map(statement -> statements.schemaOf(statement, call))
                .orElseGet(() -> CatalogCalls.schemaOf(command));
        call.send(
                Flight.SchemaResult.newBuilder().setSchema(Rows.encode(schema)).build());
    }

    private void get(Call call) {
        Any ticket = Messages.any(call.first(Flight.Ticket.parser()).getTicket());
        if (ticket.getTypeUrl().isEmpty()) {
            // The SDK submits a statement as a ticket that has the command in its second field.
            statements.stream(required(Messages.any(ticket.getValue())), call);
        } else if (ticket.is(FlightSql.TicketStatementQuery.class)) {
            statements.fetch(Ticket.of(ticket), call);
        } else {
            catalog.send(ticket, call);
        }
    }

    private void exchange(Call call) {
        Flight.FlightData first = call.first(Flight.FlightData.parser());
        Statement statement = required(Messages.any(first.getFlightDescriptor().getCmd()));
        statements.stream(statement.bind(Rows.receive(first, call)), call);
    }

    private void put(Call call) {
        Flight.FlightData first = call.first(Flight.FlightData.parser());
        Any command = Messages.any(first.getFlightDescriptor().getCmd());
        Statement statement = required(command).bind(Rows.receive(first, call));
        Message result = command.is(FlightSql.CommandPreparedStatementQuery.class)
                ? FlightSql.DoPutPreparedStatementResult.newBuilder()
                        .setPreparedStatementHandle(Messages.encode(statement))
                        .build()
                : FlightSql.DoPutUpdateResult.newBuilder()
                        .setRecordCount(statements.update(statement, call))
                        .build();
        call.send(Flight.PutResult.newBuilder()
                .setAppMetadata(result.toByteString())
                .build());
    }

    private void act(Call call) {
        Flight.Action action = call.first(Flight.Action.parser());
        switch (action.getType()) {
            case CREATE_PREPARED -> {
                var request = Messages.unpack(
                        Messages.any(action.getBody()), FlightSql.ActionCreatePreparedStatementRequest.class);
                reply(
                        Any.pack(prepared.create(Statement.of(request.getQuery(), request.getTransactionId()), call)),
                        call);
            }
            // Nothing has been kept of it.
            case CLOSE_PREPARED -> call.beginReply();
            case CANCEL -> {
                Flight.FlightInfo info = Messages.parse(Flight.CancelFlightInfoRequest.parser(), action.getBody())
                        .getInfo();
                reply(
                        Flight.CancelFlightInfoResult.newBuilder()
                                .setStatus(cancel(info, call))
                                .build(),
                        call);
            }
            default -> throw Messages.unsupported(action.getType());
        }
    }

    private Flight.CancelStatus cancel(Flight.FlightInfo info, Call call) {
        if (info.getEndpointCount() != 1) {
            throw ErrorCode.INVALID_INPUT.error("Send the FlightInfo as it was given, with its endpoint");
        }
        Any given = Messages.any(info.getEndpoint(0).getTicket().getTicket());
        UUID query = given.is(FlightSql.TicketStatementQuery.class)
                ? Ticket.of(given).id()
                : null;
        if (query == null) {
            return Flight.CancelStatus.CANCEL_STATUS_NOT_CANCELLABLE;
        }
        running.cancel(call.caller(), query);
        return Flight.CancelStatus.CANCEL_STATUS_CANCELLED;
    }

    private void listActions(Call call) {
        for (String type : List.of(CREATE_PREPARED, CLOSE_PREPARED, CANCEL)) {
            call.send(Flight.ActionType.newBuilder().setType(type).build());
        }
    }

    private static void reply(Message body, Call call) {
        call.send(Flight.Result.newBuilder().setBody(body.toByteString()).build());
    }

    private static Statement required(Any command) {
        return statementOf(command).orElseThrow(() -> Messages.unsupported(Messages.typeOf(command)));
    }

    private static Optional<Statement> statementOf(Any command) {
        return Optional.ofNullable(
                switch (Messages.typeOf(command)) {
                    case "CommandStatementQuery" -> {
                        var query = Messages.unpack(command, FlightSql.CommandStatementQuery.class);
                        yield Statement.of(query.getQuery(), query.getTransactionId());
                    }
                    case "CommandStatementUpdate" -> {
                        var update = Messages.unpack(command, FlightSql.CommandStatementUpdate.class);
                        yield Statement.of(update.getQuery(), update.getTransactionId());
                    }
                    case "CommandPreparedStatementQuery" ->
                        Messages.decode(
                                Messages.unpack(command, FlightSql.CommandPreparedStatementQuery.class)
                                        .getPreparedStatementHandle(),
                                Statement.class);
                    case "CommandPreparedStatementUpdate" ->
                        Messages.decode(
                                Messages.unpack(command, FlightSql.CommandPreparedStatementUpdate.class)
                                        .getPreparedStatementHandle(),
                                Statement.class);
                    default -> null;
                });
    }
}
