package io.monodon.storage.s3;

import io.monodon.base.Started;
import io.monodon.base.Workers;
import io.monodon.storage.ObjectWriter;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.CreateMultipartUploadRequest;
import software.amazon.awssdk.services.s3.model.UploadPartRequest;

/// Writes a small object in one request, and a large one in parts that upload while the next is filled.
final class S3Writer implements ObjectWriter {
    private static final int FIRST_BUFFER_BYTES = 16 << 10;
    private static final int PART_BYTES = 8 << 20;
    /// An upload has at most 10,000 parts, so they grow by [#PART_BYTES] after this many.
    private static final int PARTS_PER_STEP = 500;

    private static final int PARTS_IN_FLIGHT = 4;

    private final S3Bucket bucket;
    private final String key;
    private final LongConsumer meter;
    private final List<Started<CompletedPart>> parts = new ArrayList<>();
    private byte[] buffer = new byte[FIRST_BUFFER_BYTES];
    private int filled;
    private long position;
    private @Nullable String uploadId;

    S3Writer(S3Bucket bucket, String key, LongConsumer meter) {
        this.meter = meter;
        this.bucket = bucket;
        this.key = key;
    }

    @Override
    public void write(MemorySegment bytes) {
        for (long done = 0; done < bytes.byteSize(); ) {
            if (filled == partBytes()) {
                uploadPart();
                buffer = new byte[partBytes()];
            }
            int count = (int) Math.min(bytes.byteSize() - done, partBytes() - filled);
            if (filled + count > buffer.length) {
                buffer = Arrays.copyOf(buffer, Math.min(partBytes(), 2 * (filled + count)));
            }
            MemorySegment.copy(bytes, ValueLayout.JAVA_BYTE, done, buffer, filled, count);
            filled += count;
            done += count;
        }
        position += bytes.byteSize();
    }

    @Override
    public long position() {
        return position;
    }

    @Override
    public void commit() {
        if (uploadId == null) {
            bucket.put(key, buffer, filled);
        } else {
            completeParts();
        }
        meter.accept(position);
    }

    private void completeParts() {
        uploadPart();
        List<CompletedPart> uploaded = parts.stream().map(Started::join).toList();
        bucket.call(
                "write",
                key,
                s3 -> s3.completeMultipartUpload(complete -> complete.bucket(bucket.name())
                        .key(key)
                        .uploadId(uploadId)
                        .multipartUpload(upload -> upload.parts(uploaded))));
        uploadId = null;
    }

    @Override
    public void close() {
        String unfinished = uploadId;
        if (unfinished != null) {
            uploadId = null;
            // A part that arrived after the abort would be kept, and billed.
            parts.forEach(part -> part.discard(_ -> {}));
            bucket.call(
                    "discard",
                    key,
                    s3 -> s3.abortMultipartUpload(
                            abort -> abort.bucket(bucket.name()).key(key).uploadId(unfinished)));
        }
    }

    private int partBytes() {
        return PART_BYTES * (1 + parts.size() / PARTS_PER_STEP);
    }

    private void uploadPart() {
        if (uploadId == null) {
            var create = CreateMultipartUploadRequest.builder()
                    .bucket(bucket.name())
                    .key(key)
                    .build();
            uploadId = bucket.call("create", key, s3 -> s3.createMultipartUpload(create))
                    .uploadId();
        }
        if (parts.size() >= PARTS_IN_FLIGHT) {
            var _ = parts.get(parts.size() - PARTS_IN_FLIGHT).join();
        }
        var request = UploadPartRequest.builder()
                .bucket(bucket.name())
                .key(key)
                .uploadId(uploadId)
                .partNumber(parts.size() + 1)
                .build();
        var body = S3Bucket.body(buffer, filled);
        Supplier<CompletedPart> upload = () -> CompletedPart.builder()
                .partNumber(request.partNumber())
                .eTag(bucket.call("write", key, s3 -> s3.uploadPart(request, body))
                        .eTag())
                .build();
        parts.add(Workers.start(upload));
        filled = 0;
    }
}
