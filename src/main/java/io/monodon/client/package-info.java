/// The one HTTP client of a Monodon server, for the command line, migration and Spark. It needs none of the server.
@NullMarked
package io.monodon.client;

import org.jspecify.annotations.NullMarked;
