/// The one entry to SQL, for every interface.
@NullMarked
package io.monodon.sql.statement;

import org.jspecify.annotations.NullMarked;
