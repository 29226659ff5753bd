/// The admin API at `/api/v1`, which the console and the command line use. Bodies are records: see [AdminJson].
@NullMarked
package io.monodon.api.admin;

import org.jspecify.annotations.NullMarked;
