package io.monodon.api.flight;

import com.google.protobuf.Any;
import org.apache.arrow.vector.types.pojo.Schema;

/// A result's columns, and the ticket that fetches its rows.
record Offer(Schema schema, Any ticket) {}
