package io.monodon.storage.s3;

import io.monodon.base.ErrorCode;
import io.monodon.base.Workers;
import io.monodon.storage.ByteRange;
import io.monodon.storage.RangeCache;
import io.monodon.storage.StoredFile;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import software.amazon.awssdk.core.exception.RetryableException;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.S3Exception;

/// An S3 object, read in ranges. Each range is widened to whole blocks, so that neighbouring rows share a cache
/// entry. What the cache lacks is joined into few requests, which run in parallel.
final class S3File implements StoredFile {
    private static final long BLOCK_BYTES = 32 << 10;
    /// Reading through a gap this wide takes less time than another request.
    private static final long WIDEST_GAP = 512 << 10;

    private static final long LARGEST_REQUEST = 4 << 20;
    private static final int REQUESTS_IN_FLIGHT = 32;
    private static final int COPY_BYTES = 64 << 10;
    private static final int RANGE_NOT_SATISFIABLE = 416;

    private final S3Bucket bucket;
    private final String key;
    private final long size;
    private final String identity;
    private final RangeCache cache;

    /// Whole blocks of the file, and the memory that they are read into.
    private record Piece(ByteRange range, MemorySegment bytes) {}

    /// One request, and the pieces that it fills some of.
    private record Request(long start, long end, List<Piece> pieces) {}

    /// `tag` tells this object from an earlier one of the same name, and may be empty.
    S3File(S3Bucket bucket, String key, long size, String tag, RangeCache cache) {
        this.bucket = bucket;
        this.key = key;
        this.size = size;
        this.cache = cache;
        identity = bucket.location(key) + " " + size + " " + tag;
    }

    @Override
    public String name() {
        return bucket.location(key);
    }

    @Override
    public long size() {
        return size;
    }

    @Override
    public MemorySegment read(long position, long length) {
        return read(List.of(new ByteRange(position, length))).getFirst();
    }

    @Override
    public List<MemorySegment> read(List<ByteRange> ranges) {
        ranges.forEach(range -> checkRange(range.position(), range.length()));
        var pieces = new HashMap<ByteRange, MemorySegment>();
        var missing = new ArrayList<Piece>();
        var result = new ArrayList<MemorySegment>(ranges.size());
        for (ByteRange range : ranges) {
            ByteRange blocks = widen(range);
            MemorySegment bytes = pieces.computeIfAbsent(blocks, _ -> cache.find(identity, blocks));
            if (bytes == null) {
                bytes = MemorySegment.ofArray(new byte[Math.toIntExact(blocks.length())]);
                pieces.put(blocks, bytes);
                missing.add(new Piece(blocks, bytes));
            }
            result.add(bytes.asSlice(range.position() - blocks.position(), range.length())
                    .asReadOnly());
        }
        missing.removeIf(piece -> piece.range().length() == 0);
        fetch(plan(missing));
        missing.forEach(piece -> cache.put(identity, piece.range(), piece.bytes()));
        return result;
    }

    @Override
    public boolean isMapped() {
        return false;
    }

    @Override
    public void close() {}

    private ByteRange widen(ByteRange range) {
        if (range.length() == 0) {
            return range;
        }
        long start = range.position() / BLOCK_BYTES * BLOCK_BYTES;
        long end = Math.min(size, Math.ceilDiv(range.end(), BLOCK_BYTES) * BLOCK_BYTES);
        return new ByteRange(start, end - start);
    }

    private static List<Request> plan(List<Piece> pieces) {
        pieces.sort(Comparator.comparingLong(piece -> piece.range().position()));
        var requests = new ArrayList<Request>();
        for (Piece piece : pieces) {
            long next = piece.range().position();
            long end = piece.range().end();
            if (!requests.isEmpty()) {
                Request last = requests.getLast();
                if (next >= last.start() && next - last.end() <= WIDEST_GAP && end - last.start() <= LARGEST_REQUEST) {
                    last.pieces().add(piece);
                    requests.set(
                            requests.size() - 1, new Request(last.start(), Math.max(last.end(), end), last.pieces()));
                    continue;
                }
            }
            for (; next < end; next += LARGEST_REQUEST) {
                requests.add(new Request(next, Math.min(end, next + LARGEST_REQUEST), new ArrayList<>(List.of(piece))));
            }
        }
        return requests;
    }

    private void fetch(List<Request> requests) {
        Workers.forEach(requests.size(), REQUESTS_IN_FLIGHT, i -> fetch(requests.get(i)));
    }

    private void fetch(Request request) {
        var get = GetObjectRequest.builder()
                .bucket(bucket.name())
                .key(key)
                .range("bytes=" + request.start() + "-" + (request.end() - 1))
                .build();
        boolean whole = bucket.find(key, s3 -> {
                    try {
                        return s3.getObject(get, (response, body) -> copy(response, body, request));
                    } catch (S3Exception e) {
                        if (e.statusCode() == RANGE_NOT_SATISFIABLE) {
                            return false;
                        }
                        throw e;
                    }
                })
                .orElseThrow(() -> ErrorCode.FILE_NOT_FOUND.error("File " + name() + " does not exist"));
        if (!whole) {
            throw ErrorCode.DAMAGED_FILE.error("File %s is damaged: it should have %d bytes".formatted(name(), size));
        }
    }

    /// Spreads a reply over its pieces as it arrives. Returns false when the object ends too soon.
    private static boolean copy(GetObjectResponse response, InputStream body, Request request) {
        if (response.contentLength() != request.end() - request.start()) {
            return false;
        }
        var buffer = new byte[(int) Math.min(COPY_BYTES, request.end() - request.start())];
        for (long start = request.start(); start < request.end(); start += buffer.length) {
            int count = (int) Math.min(buffer.length, request.end() - start);
            try {
                new DataInputStream(body).readFully(buffer, 0, count);
            } catch (IOException e) {
                throw RetryableException.create("The reply broke off", e);
            }
            for (Piece piece : request.pieces()) {
                long from = Math.max(start, piece.range().position());
                long to = Math.min(start + count, piece.range().end());
                if (from < to) {
                    long target = from - piece.range().position();
                    MemorySegment.copy(buffer, (int) (from - start), piece.bytes(), ValueLayout.JAVA_BYTE, target, (int)
                            (to - from));
                }
            }
        }
        return true;
    }
}
