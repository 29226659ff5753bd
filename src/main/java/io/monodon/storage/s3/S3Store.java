package io.monodon.storage.s3;

import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.storage.ObjectInfo;
import io.monodon.storage.ObjectStore;
import io.monodon.storage.ObjectWriter;
import io.monodon.storage.RangeCache;
import io.monodon.storage.StorageProvider;
import io.monodon.storage.StoredFile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.model.DeleteObjectsResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.S3Object;
import software.amazon.awssdk.services.s3.paginators.ListObjectsV2Iterable;

/// A prefix of an S3 bucket. Commits rest on put-if-absent, so nothing is written until the service has shown that
/// it honours that: some accept the header and overwrite anyway.
final class S3Store implements ObjectStore {
    private static final int PRECONDITION_FAILED = 412;
    private static final int NOT_IMPLEMENTED = 501;

    private final S3Bucket bucket;
    private final String prefix;
    private final RangeCache cache;
    private final S3Store root;
    private final LongConsumer meter;
    private final S3Provider provider;
    private volatile @Nullable Boolean honoursPutIfAbsent;

    /// @param key the folder's, or empty for the whole bucket
    S3Store(S3Provider provider, S3Bucket bucket, String key, RangeCache cache) {
        this.provider = provider;
        this.bucket = bucket;
        this.cache = cache;
        prefix = key.isEmpty() ? "" : ObjectStore.checked(key) + "/";
        root = this;
        meter = _ -> {};
    }

    private S3Store(S3Store root, String prefix, LongConsumer meter) {
        this.root = root;
        this.prefix = prefix;
        this.meter = meter;
        provider = root.provider;
        bucket = root.bucket;
        cache = root.cache;
    }

    @Override
    public StorageProvider provider() {
        return provider;
    }

    @Override
    public String location() {
        return bucket.location(prefix.isEmpty() ? "" : prefix.substring(0, prefix.length() - 1));
    }

    @Override
    public ObjectStore child(String folder) {
        return new S3Store(root, key(folder) + "/", meter);
    }

    @Override
    public ObjectStore metered(LongConsumer meter) {
        return new S3Store(root, prefix, meter);
    }

    @Override
    public StoredFile open(String path, long size) {
        if (size > 0) {
            return new S3File(bucket, key(path), size, "", cache);
        }
        HeadObjectResponse head = head(key(path)).orElseThrow(() -> missing(path));
        return new S3File(bucket, key(path), head.contentLength(), String.valueOf(head.eTag()), cache);
    }

    @Override
    public Optional<byte[]> find(String path) {
        String key = key(path);
        return bucket.find(
                key,
                s3 -> s3.getObjectAsBytes(get -> get.bucket(bucket.name()).key(key))
                        .asByteArrayUnsafe());
    }

    @Override
    public Optional<ObjectInfo> stat(String path) {
        return head(key(path))
                .map(head -> new ObjectInfo(path, head.contentLength(), head.lastModified(), head.eTag()));
    }

    @Override
    public List<ObjectInfo> list(String folder) {
        var objects = new ArrayList<ObjectInfo>();
        forEachPage(
                folder,
                page -> page.stream()
                        // Consoles and Hadoop mark folders with empty objects.
                        .filter(object -> !object.key().endsWith("/"))
                        .map(object -> new ObjectInfo(
                                object.key().substring(prefix.length()),
                                object.size(),
                                object.lastModified(),
                                object.eTag()))
                        .forEach(objects::add));
        return objects;
    }

    @Override
    public boolean isEmpty() {
        return listing(
                prefix,
                10,
                pages -> pages.contents().stream()
                        .allMatch(object -> object.key().endsWith("/")));
    }

    @Override
    public List<String> firstNames(String folder, int limit) {
        String start = key(folder) + "/";
        return listing(
                start,
                Math.min(limit, 1000),
                pages -> pages.contents().stream()
                        .map(object -> object.key().substring(start.length()))
                        .filter(name -> !name.isEmpty())
                        .limit(limit)
                        .toList());
    }

    @Override
    public ObjectWriter create(String path) {
        checkWritable();
        return new S3Writer(bucket, key(path), meter);
    }

    @Override
    public void put(String path, byte[] bytes) {
        checkWritable();
        bucket.put(key(path), bytes, bytes.length);
        meter.accept(bytes.length);
    }

    @Override
    public boolean putIfAbsent(String path, byte[] bytes) {
        checkWritable();
        boolean created = putConditionally(path, bytes);
        meter.accept(bytes.length);
        return created;
    }

    @Override
    public void delete(String path) {
        checkWritable();
        remove(key(path));
    }

    @Override
    public void deleteFolder(String folder) {
        checkWritable();
        forEachPage(folder, page -> {
            List<ObjectIdentifier> keys = page.stream()
                    .map(object -> ObjectIdentifier.builder().key(object.key()).build())
                    .toList();
            DeleteObjectsResponse reply = bucket.call(
                    "delete",
                    prefix + folder,
                    s3 -> s3.deleteObjects(request -> request.bucket(bucket.name())
                            .delete(delete -> delete.objects(keys).quiet(true))));
            if (!reply.errors().isEmpty()) {
                var error = reply.errors().getFirst();
                throw ErrorCode.UNAVAILABLE.error(
                        "Cannot delete " + bucket.location(error.key()) + ": " + error.message());
            }
        });
    }

    @Override
    public void checkWritable() {
        Boolean verdict = root.honoursPutIfAbsent;
        if (verdict == null) {
            verdict = root.testPutIfAbsent();
            root.honoursPutIfAbsent = verdict;
        }
        if (!verdict) {
            throw ErrorCode.UNSUPPORTED.error(
                    "Storage root " + root.location()
                            + " is read-only: its service does not honour If-None-Match, so commits could overwrite each other");
        }
    }

    private boolean testPutIfAbsent() {
        String probe = ".probe-" + UUID.randomUUID();
        try {
            boolean honoured = putConditionally(probe, new byte[] {1}) && !putConditionally(probe, new byte[] {2});
            remove(key(probe));
            return honoured;
        } catch (MonodonException e) {
            if (e.getCause() instanceof S3Exception refusal && refusal.statusCode() == NOT_IMPLEMENTED) {
                return false;
            }
            throw e;
        }
    }

    private boolean putConditionally(String path, byte[] bytes) {
        String key = key(path);
        return bucket.call("write", key, s3 -> {
            try {
                s3.putObject(
                        put -> put.bucket(bucket.name()).key(key).ifNoneMatch("*"), S3Bucket.body(bytes, bytes.length));
                return true;
            } catch (S3Exception e) {
                if (e.statusCode() != PRECONDITION_FAILED) {
                    throw e;
                }
                // A retry is refused by its own first attempt when only the reply to that was lost.
                return e.numAttempts() != null && e.numAttempts() > 1 && Arrays.equals(read(path), bytes);
            }
        });
    }

    private void remove(String key) {
        bucket.call(
                "delete",
                key,
                s3 -> s3.deleteObject(delete -> delete.bucket(bucket.name()).key(key)));
    }

    private Optional<HeadObjectResponse> head(String key) {
        return bucket.find(
                key, s3 -> s3.headObject(head -> head.bucket(bucket.name()).key(key)));
    }

    private void forEachPage(String folder, Consumer<List<S3Object>> reader) {
        String start = folder.isEmpty() ? prefix : key(folder) + "/";
        listing(start, null, pages -> {
            pages.stream().filter(page -> !page.contents().isEmpty()).forEach(page -> reader.accept(page.contents()));
            return start;
        });
    }

    /// Pages are requested as they are read, so `reader` runs within the call.
    private <T> T listing(String start, @Nullable Integer pageSize, Function<ListObjectsV2Iterable, T> reader) {
        var request = ListObjectsV2Request.builder()
                .bucket(bucket.name())
                .prefix(start)
                .maxKeys(pageSize);
        return bucket.call("list", start, s3 -> reader.apply(s3.listObjectsV2Paginator(request.build())));
    }

    private String key(String path) {
        return prefix + ObjectStore.checked(path);
    }

    @Override
    public boolean isRemote() {
        return true;
    }
}
