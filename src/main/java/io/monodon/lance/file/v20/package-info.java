/// The pages of file version 2.0, in which each part of an array has a buffer of its own.
@NullMarked
package io.monodon.lance.file.v20;

import org.jspecify.annotations.NullMarked;
