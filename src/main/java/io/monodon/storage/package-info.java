/// What every kind of storage offers: locations, object stores, and access for clients.
@NullMarked
package io.monodon.storage;

import org.jspecify.annotations.NullMarked;
