package io.monodon.lance.table;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.InvalidProtocolBufferException;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.lance.proto.TransactionProto.Transaction;
import io.monodon.storage.ObjectInfo;
import io.monodon.storage.ObjectStore;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Finds and reads the versions of one branch. Storage is the truth, because other writers commit and clean up there
/// without telling anyone.
public final class Versions {
    /// How long the newest version is trusted without listing again, where its folder has no stamp to show a change.
    private static final long TRUST_NANOS = 1_000_000_000;
    private static final int FIRST_NAMES = 64;

    private final TableFiles files;
    private final ObjectStore store;
    private final HeadKey headKey;

    public Versions(TableFiles files) {
        this.files = files;
        store = files.store();
        headKey = new HeadKey(store.location(), files.identity());
    }

    /// The newest version, if there is one. An object store is asked only once a second, unless the cached version
    /// is below `atLeast`.
    public Optional<Manifest> latest(long atLeast) {
        return latest(atLeast, _ -> {});
    }

    /// @param found is told of the version, unless this process published it
    public Optional<Manifest> latest(long atLeast, LongConsumer found) {
        Optional<Head> head = head(atLeast);
        head.filter(Head::listed)
                .ifPresent(listed -> found.accept(listed.manifest().version()));
        return head.map(Head::manifest);
    }

    private Optional<Head> head(long atLeast) {
        Head known = files.cache().find(headKey, Head.class);
        OptionalLong stamp = store.changeStamp(ManifestNaming.FOLDER);
        if (known != null && known.manifest().version() >= atLeast && stillHolds(known, stamp)) {
            return Optional.of(known);
        }
        long checkedAt = System.nanoTime();
        // The version just listed can be cleaned up before it is read, but only after a newer one has come.
        for (ManifestNaming.Named newest = findNewest(), missed = null;
                newest != null && !newest.equals(missed);
                newest = findNewest()) {
            Optional<Head> head = load(newest, known, stamp, checkedAt);
            if (head.isPresent()) {
                return Optional.of(keep(head.get()));
            }
            missed = newest;
        }
        return Optional.empty();
    }

    private Optional<Head> load(ManifestNaming.Named name, @Nullable Head known, OptionalLong stamp, long checkedAt) {
        if (known == null && store.isRemote()) {
            // A first read saves the request for the file's details. Since none match these, it is read once more.
            return store.find(name.path())
                    .map(bytes -> new Head(
                            decode(name, bytes, null),
                            new ObjectInfo(name.path(), bytes.length, Instant.EPOCH, ""),
                            stamp,
                            checkedAt,
                            true));
        }
        return store.stat(name.path()).map(info -> {
            Manifest earlier = known == null ? null : known.manifest();
            boolean same = known != null && known.info().equals(info);
            return new Head(same ? requireNonNull(earlier) : read(name, earlier), info, stamp, checkedAt, true);
        });
    }

    /// A folder's time can be too coarse to show a commit, so the next name is probed too.
    private boolean stillHolds(Head head, OptionalLong stamp) {
        if (head.stamp().isEmpty()) {
            return System.nanoTime() - head.checkedAt() < TRUST_NANOS;
        }
        return stamp.equals(head.stamp())
                && store.stat(head.manifest().naming().path(head.manifest().version() + 1))
                        .isEmpty();
    }

    private ManifestNaming.@Nullable Named findNewest() {
        List<String> first = store.firstNames(ManifestNaming.FOLDER, FIRST_NAMES);
        List<ManifestNaming.Named> named = parse(first);
        boolean newestFirst = !named.isEmpty() && named.getFirst().naming() == ManifestNaming.V2;
        if (!newestFirst && first.size() == FIRST_NAMES) {
            named = parse(store.firstNames(ManifestNaming.FOLDER, Integer.MAX_VALUE));
        }
        return named.stream()
                .max(Comparator.comparingLong(ManifestNaming.Named::version))
                .orElse(null);
    }

    private static List<ManifestNaming.Named> parse(List<String> names) {
        return names.stream()
                .flatMap(name -> ManifestNaming.parse(name).stream())
                .toList();
    }

    /// Tries to publish a version, and notes it as the newest if that succeeds.
    public boolean publish(Manifest manifest, BooleanSupplier attempt) {
        Head before = files.cache().find(headKey, Head.class);
        if (before != null && before.stamp().isPresent()) {
            // The stamp is about to change, which would make each read list every version until the commit has ended.
            keep(new Head(before.manifest(), before.info(), OptionalLong.empty(), System.nanoTime(), before.listed()));
        }
        boolean done = false;
        try {
            done = attempt.getAsBoolean();
            return done;
        } finally {
            if (done) {
                published(manifest);
            } else {
                forget();
            }
        }
    }

    /// Records a version that this process has just published.
    public void published(Manifest manifest) {
        try {
            OptionalLong stamp = store.changeStamp(ManifestNaming.FOLDER);
            store.stat(manifest.naming().path(manifest.version()))
                    .ifPresent(info -> keep(new Head(manifest, info, stamp, System.nanoTime(), false)));
        } catch (MonodonException _) {
            // The commit has applied and must not be reported as failed. The next read asks storage instead.
            forget();
        }
    }

    /// Drops what is cached of the newest version, after a change that did not go through a commit.
    public void forget() {
        files.cache().drop(headKey);
    }

    private Head keep(Head head) {
        return files.cache().keep(headKey, head, head.info().size());
    }

    public Optional<Manifest> find(long version) {
        Head head = files.cache().find(headKey, Head.class);
        // Another process can delete a branch and make it again at any moment.
        if (head != null
                && files.branch() == null
                && head.manifest().version() == version
                && stillHolds(head, store.changeStamp(ManifestNaming.FOLDER))) {
            return Optional.of(head.manifest());
        }
        return describe(version).map(entry -> {
            // A deleted branch can be made again with the same numbers, so the key includes the file's size and time.
            var key = new ManifestKey(store.location(), entry.file());
            Manifest cached = files.cache().find(key, Manifest.class);
            return cached != null
                    ? cached
                    : files.cache()
                            .keep(
                                    key,
                                    read(entry.name(), head == null ? null : head.manifest()),
                                    entry.file().size());
        });
    }

    public Manifest read(long version) {
        return find(version).orElseThrow(() -> notFound(version));
    }

    public MonodonException notFound(long version) {
        return ErrorCode.VERSION_NOT_FOUND.error("Version " + version
                + (files.branch() == null ? "" : " of branch '" + files.branch() + "'") + " does not exist");
    }

    /// A version's manifest file, without reading it.
    public Optional<Entry> describe(long version) {
        return Stream.of(ManifestNaming.V2, ManifestNaming.V1)
                .filter(_ -> version > 0)
                .map(naming -> new ManifestNaming.Named(naming, version))
                .flatMap(name -> store.stat(name.path()).map(file -> new Entry(name, file)).stream())
                .findFirst();
    }

    /// Every version that storage still holds, oldest first.
    public List<Entry> list() {
        return store.list(ManifestNaming.FOLDER).stream()
                .flatMap(file -> ManifestNaming.parse(file.path().substring(ManifestNaming.FOLDER.length() + 1))
                        .map(name -> new Entry(name, file))
                        .stream())
                .sorted(Comparator.comparingLong(Entry::version))
                .toList();
    }

    /// When a version was made, without decoding its fragments.
    public Instant committedAt(Entry entry) {
        var key = new TimeKey(store.location(), entry.file());
        Instant cached = files.cache().find(key, Instant.class);
        String path = entry.file().path();
        return cached != null
                ? cached
                : files.cache().keep(key, ManifestFile.committedAt(store.read(path), store.location() + "/" + path), 0);
    }

    /// The change that made a version, unless its writer left none or it was cleaned up.
    public Optional<Transaction> transaction(Manifest manifest) {
        String name = manifest.stored().getTransactionFile();
        if (manifest.file().transaction() != null || name.isEmpty()) {
            return Optional.ofNullable(manifest.file().transaction());
        }
        return store.find(TableFiles.TRANSACTIONS + "/" + name).map(bytes -> {
            try {
                return Transaction.parseFrom(bytes);
            } catch (InvalidProtocolBufferException e) {
                throw ErrorCode.DAMAGED_FILE.error("Transaction file " + name + " is damaged", e);
            }
        });
    }

    private Manifest read(ManifestNaming.Named name, @Nullable Manifest earlier) {
        return decode(name, store.read(name.path()), earlier);
    }

    /// Checks that the bytes are a manifest, of the version that the name says, that we can read.
    public Manifest decode(ManifestNaming.Named name, byte[] bytes, @Nullable Manifest earlier) {
        return StaleValues.hide(decodeAsStored(name, bytes, earlier), earlier, this);
    }

    Optional<Manifest> findAsStored(long version) {
        return describe(version)
                .flatMap(entry ->
                        store.find(entry.name().path()).map(bytes -> decodeAsStored(entry.name(), bytes, null)));
    }

    private Manifest decodeAsStored(ManifestNaming.Named name, byte[] bytes, @Nullable Manifest earlier) {
        String location = store.location() + "/" + name.path();
        ManifestFile file = ManifestFile.decode(bytes, location);
        try {
            if (file.manifest().getVersion() != name.version()) {
                throw ErrorCode.DAMAGED_FILE.error(
                        "It holds version " + file.manifest().getVersion());
            }
            return new Manifest(file, name.naming(), bytes.length, earlier);
        } catch (MonodonException e) {
            throw e.code().error("Cannot use manifest " + location + ": " + e.getMessage(), e);
        }
    }

    public record Entry(ManifestNaming.Named name, ObjectInfo file) {
        public long version() {
            return name.version();
        }
    }

    /// @param listed whether it was found in storage, and not published from here
    private record Head(Manifest manifest, ObjectInfo info, OptionalLong stamp, long checkedAt, boolean listed) {}

    private record TimeKey(String location, ObjectInfo file) {}

    private record HeadKey(String location, String identity) {}

    private record ManifestKey(String location, ObjectInfo file) {}
}
