/// The log of what has changed in the catalog, its readers, and the sinks that it is sent to. The triggers that record
/// events are in the migration `V27__events.sql`.
@NullMarked
package io.monodon.catalog.events;

import org.jspecify.annotations.NullMarked;
