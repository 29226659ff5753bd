/// The catalog as SQL shows it, under the caller's grants: `information_schema`, and what `SHOW` and `DESCRIBE` read.
@NullMarked
package io.monodon.sql.catalog;

import org.jspecify.annotations.NullMarked;
