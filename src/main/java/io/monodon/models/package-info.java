/// The models that turn texts into vectors: the built-in one, and those behind an endpoint.
@NullMarked
package io.monodon.models;

import org.jspecify.annotations.NullMarked;
