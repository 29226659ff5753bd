/// The tree of namespaces, tables and views: its changes, its locations, and commits to its tables.
@NullMarked
package io.monodon.catalog;

import org.jspecify.annotations.NullMarked;
