/// The text of a statement: its tokens, its parameters, and edits that remember where each character came from.
@NullMarked
package io.monodon.sql.text;

import org.jspecify.annotations.NullMarked;
