package io.monodon.tables.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.base.MemoryBudget;
import io.monodon.base.MonodonException;
import io.monodon.catalog.DeletionHold;
import io.monodon.catalog.Locations;
import io.monodon.model.Entry;
import io.monodon.model.Kind;
import io.monodon.storage.Location;
import io.monodon.storage.ObjectStore;
import io.monodon.storage.ObjectWriter;
import jakarta.inject.Singleton;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;
import org.jspecify.annotations.Nullable;

/// Reads and writes metadata files. They never change, so each is parsed and turned into a reply only once.
@Singleton
final class MetadataFiles {
    /// Parsed metadata takes about this many times the bytes of its JSON.
    private static final int PARSED_WEIGHT = 5;

    private static final Pattern NUMBERED = Pattern.compile("v?(\\d{1,9})[-.].*");

    private final Gatekeeper gatekeeper;
    private final Locations locations;
    private final DeletionHold hold;
    private final Cache<Key, Stored> cache;

    MetadataFiles(Gatekeeper gatekeeper, Locations locations, MemoryBudget memory, DeletionHold hold) {
        this.hold = hold;
        this.gatekeeper = gatekeeper;
        this.locations = locations;
        cache = Caffeine.newBuilder()
                .maximumWeight(
                        Math.min(memory.cacheBytes() / 8, Runtime.getRuntime().maxMemory() / 8))
                .<Key, Stored>weigher((_, stored) -> stored.reply().json().length * PARSED_WEIGHT)
                .executor(Runnable::run)
                .build();
    }

    /// A document that is in a file.
    record Stored(String location, Document document, LoadReply reply) {}

    /// With the entry, since a file may be rewritten between dropping a table and registering it again.
    private record Key(UUID entry, String location, boolean refsOnly) {}

    /// The metadata that the permit saw as current.
    Stored current(Permit permit, Kind kind) {
        return following(permit, seen -> seenBy(seen, kind));
    }

    /// Later commits may have deleted the file that a permit saw. A newer one serves a read as well, and a commit that
    /// is built on it fails like any that has been overtaken.
    private <T> T following(Permit permit, Function<Permit, T> read) {
        try {
            return read.apply(permit);
        } catch (MonodonException e) {
            e.rethrowUnless(ErrorCode.FILE_NOT_FOUND);
            Entry seen = permit.entry();
            return following(
                    gatekeeper
                            .admit(permit.caller(), permit.action(), seen.id())
                            .filter(now -> !Objects.equals(now.entry().metadataLocation(), seen.metadataLocation()))
                            .orElseThrow(() -> e),
                    read);
        }
    }

    private Stored seenBy(Permit permit, Kind kind) {
        Entry entry = permit.entry(kind);
        String location = requireNonNull(entry.metadataLocation());
        return cached(new Key(entry.id(), location, false), () -> {
            checkNewest(permit);
            ObjectStore home = locations.open(permit);
            return describe(location, read(permit, kind, location, List.of(home)), home);
        });
    }

    /// The current reply. A local disk is asked whether the file is still there, since that costs next to nothing.
    LoadReply load(Permit permit, Kind kind, boolean refsOnly) {
        return following(permit, seen -> checked(refsOnly ? currentRefs(seen) : seenBy(seen, kind)));
    }

    private static LoadReply checked(Stored stored) {
        String path = stored.location().startsWith("file:")
                ? stored.location().substring("file:".length())
                : stored.location();
        if (path.startsWith("/") && !Files.exists(Path.of(path))) {
            throw TableFiles.missing(stored.location());
        }
        return stored.reply();
    }

    /// A table's current metadata, without the snapshots that no branch or tag names.
    private Stored currentRefs(Permit permit) {
        Entry entry = permit.entry(Kind.ICEBERG_TABLE);
        String location = requireNonNull(entry.metadataLocation());
        return cached(new Key(entry.id(), location, true), () -> {
            var all = (Document.OfTable) seenBy(permit, Kind.ICEBERG_TABLE).document();
            var refs = new Document.OfTable(TableMetadata.buildFrom(all.metadata())
                    .withMetadataLocation(location)
                    .suppressHistoricalSnapshots()
                    .build());
            return new Stored(location, refs, LoadReply.of(location, refs.toJson(), locations.open(permit), "refs"));
        });
    }

    TableMetadata table(Permit permit) {
        return ((Document.OfTable) current(permit, Kind.ICEBERG_TABLE).document()).metadata();
    }

    /// A copy of the current metadata, for reading manifests with: its snapshots keep every list that they read.
    TableMetadata readTable(Permit permit) {
        checkNewest(permit);
        return following(permit, seen -> {
            String location = requireNonNull(seen.entry(Kind.ICEBERG_TABLE).metadataLocation());
            return ((Document.OfTable) read(seen, Kind.ICEBERG_TABLE, location, List.of(locations.open(seen))))
                    .metadata();
        });
    }

    /// After a restore, the files that were written for an entry since the backup. Empty once the hold is lifted.
    Optional<NewerMetadata> newer(Permit permit) {
        return hold.since()
                .flatMap(restored -> NewerMetadata.find(
                        permit,
                        locations.owned(permit),
                        restored,
                        file -> find(permit, permit.entry().kind(), file)));
    }

    /// Serving the older file would hide commits, and a commit on top of it would lose them.
    private void checkNewest(Permit permit) {
        if (newer(permit).isPresent()) {
            throw ErrorCode.INVALID_STATE.error(
                    permit.name()
                            + " has commits that are newer than the backup from which the catalog was restored. An administrator brings them back by 'monodon hold --roll-forward'");
        }
    }

    /// Empty if the file is gone or damaged.
    Optional<Document> find(Permit permit, Kind kind, String location) {
        try {
            return Optional.of(read(permit, kind, location, locations.owned(permit)));
        } catch (MonodonException e) {
            e.rethrowUnless(ErrorCode.FILE_NOT_FOUND, ErrorCode.DAMAGED_FILE);
            return Optional.empty();
        }
    }

    /// Reads a file anew.
    Document read(Permit permit, Kind kind, String location, List<ObjectStore> owned) {
        byte[] bytes = new TableFiles(locations, permit, owned).read(location);
        try {
            if (TableMetadataParser.Codec.fromFileName(location) == TableMetadataParser.Codec.GZIP) {
                bytes = new GZIPInputStream(new ByteArrayInputStream(bytes)).readNBytes(TableFiles.LARGEST_FILE);
            }
            return Document.parse(kind, location, new String(bytes, UTF_8));
        } catch (IOException | RuntimeException e) {
            throw ErrorCode.DAMAGED_FILE.error("File " + location + " is not valid metadata: " + e.getMessage(), e);
        }
    }

    static Stored describe(String location, Document document, ObjectStore store) {
        return new Stored(location, document, LoadReply.of(location, document.toJson(), store, "all"));
    }

    /// Writes the file that follows `previous`, durably, in one of the entry's folders.
    Stored write(Document document, @Nullable String previous, List<ObjectStore> owned) {
        String codec = document.properties().getOrDefault(TableProperties.METADATA_COMPRESSION, "none");
        String folder = Folders.metadataFolder(document);
        String name = "%05d-%s%s"
                .formatted(nextNumber(previous), UUID.randomUUID(), TableMetadataParser.getFileExtension(codec));
        String location = folder + "/" + name;
        String file = Location.normalizeNew(folder, name);
        ObjectStore store = Folders.holder(owned, file)
                .orElseThrow(() -> ErrorCode.FORBIDDEN.error(location + " resolves to outside the table's folders"));
        Document stored = document.storedAt(location);
        byte[] json = stored.toJson();
        if (json.length > TableFiles.LARGEST_FILE) {
            throw TableFiles.tooLarge(location);
        }
        var result = new Stored(location, stored, LoadReply.of(location, json, store, "all"));
        try (ObjectWriter writer = store.create(Folders.pathIn(store, file))) {
            writer.write(MemorySegment.ofArray(location.endsWith(".gz.metadata.json") ? gzip(json) : json));
            writer.commit();
        }
        return result;
    }

    /// Notes that an entry's current file is now `stored`.
    void replace(UUID entry, @Nullable String previous, Stored stored) {
        if (previous != null) {
            cache.invalidateAll(List.of(new Key(entry, previous, false), new Key(entry, previous, true)));
        }
        cache.put(new Key(entry, stored.location(), false), stored);
    }

    /// Loads outside the cache's locks, which must not be held across storage calls.
    private Stored cached(Key key, Supplier<Stored> load) {
        Stored stored = cache.getIfPresent(key);
        if (stored == null) {
            stored = load.get();
            cache.put(key, stored);
        }
        return stored;
    }

    static int nextNumber(@Nullable String previous) {
        Matcher name = NUMBERED.matcher(previous == null ? "" : previous.substring(previous.lastIndexOf('/') + 1));
        return name.matches() ? Integer.parseInt(name.group(1)) + 1 : 0;
    }

    private static byte[] gzip(byte[] bytes) {
        var compressed = new ByteArrayOutputStream();
        try (var gzip = new GZIPOutputStream(compressed)) {
            gzip.write(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return compressed.toByteArray();
    }
}
