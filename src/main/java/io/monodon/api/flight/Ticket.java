package io.monodon.api.flight;

import com.google.protobuf.Any;
import java.util.UUID;
import org.apache.arrow.flight.sql.impl.FlightSql.TicketStatementQuery;
import org.jspecify.annotations.Nullable;

/// What fetches a statement's rows. A query runs when its ticket is presented. A write has run already, and its ticket
/// holds only its result, so presenting that again changes nothing.
///
/// @param id by which a query is cancelled
/// @param result a write's, as an Arrow stream
record Ticket(@Nullable UUID id, @Nullable Statement query, byte @Nullable [] result) {
    Ticket {
        if ((id == null || query == null) && result == null) {
            throw new IllegalArgumentException("A ticket has a query or a result");
        }
    }

    static Ticket of(Any packed) {
        return Messages.decode(
                Messages.unpack(packed, TicketStatementQuery.class).getStatementHandle(), Ticket.class);
    }

    Any pack() {
        return Any.pack(TicketStatementQuery.newBuilder()
                .setStatementHandle(Messages.encode(this))
                .build());
    }
}
