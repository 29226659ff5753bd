/// Values in memory, and the encodings that turn them into the bytes of a page and back.
///
/// A decoder appends any part of its values to a builder, and touches no more bytes than that part needs. It trusts no
/// number that it reads: it checks sizes before it allocates, and fails with [io.monodon.lance.encoding.Malformed] or
/// an index out of bounds, which the file layer reports as a damaged file.
@NullMarked
package io.monodon.lance.encoding;

import org.jspecify.annotations.NullMarked;
