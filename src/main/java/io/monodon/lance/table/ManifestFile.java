package io.monodon.lance.table;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import com.google.protobuf.DiscardUnknownFieldsParser;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Parser;
import com.google.protobuf.Timestamp;
import io.monodon.base.ErrorCode;
import io.monodon.lance.proto.TableProto.IndexList;
import io.monodon.lance.proto.TableProto.IndexSegment;
import io.monodon.lance.proto.TableProto.ManifestTime;
import io.monodon.lance.proto.TableProto.StoredManifest;
import io.monodon.lance.proto.TransactionProto.Transaction;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The bytes of a manifest file: the index list if any, the transaction if it is small, and the manifest, each after
/// its u32 length; then the manifest's u64 position, the u16s 0 and 2, and `LANC`.
public record ManifestFile(
        StoredManifest manifest,
        List<IndexSegment> indexes,
        @Nullable Transaction transaction) {
    private static final int TRAILER_BYTES = 16;
    private static final int MAGIC = 0x434e414c;
    private static final int LARGEST_INLINE_TRANSACTION = 2 << 10;

    /// `name` is for the message when the bytes are damaged.
    public static ManifestFile decode(byte[] bytes, String name) {
        return parse(bytes, name, (file, manifestPosition) -> {
            StoredManifest manifest = section(file, manifestPosition, StoredManifest.parser());
            List<IndexSegment> indexes = manifest.hasIndexPosition()
                    ? section(file, manifest.getIndexPosition(), IndexList.parser())
                            .getSegmentsList()
                    : List.of();
            Transaction transaction = null;
            if (manifest.hasTransactionPosition() || manifest.hasLaterTransactionPosition()) {
                long position = Math.max(manifest.getTransactionPosition(), manifest.getLaterTransactionPosition());
                transaction = section(file, position, Transaction.parser());
            }
            return new ManifestFile(manifest, indexes, transaction);
        });
    }

    static Instant committedAt(byte[] bytes, String name) {
        Timestamp time = parse(
                        bytes,
                        name,
                        (file, position) ->
                                section(file, position, DiscardUnknownFieldsParser.wrap(ManifestTime.parser())))
                .getCommittedAt();
        return toInstant(time);
    }

    static Instant toInstant(Timestamp time) {
        return Instant.ofEpochSecond(time.getSeconds(), time.getNanos());
    }

    private interface Sections<T> {
        T read(ByteBuffer file, long manifestPosition) throws InvalidProtocolBufferException;
    }

    private static <T> T parse(byte[] bytes, String name, Sections<T> sections) {
        ByteBuffer file = ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
        try {
            if (file.getInt(bytes.length - Integer.BYTES) != MAGIC) {
                throw new IllegalArgumentException("it does not end in LANC");
            }
            return sections.read(file, file.getLong(bytes.length - TRAILER_BYTES));
        } catch (InvalidProtocolBufferException
                | IndexOutOfBoundsException
                | IllegalArgumentException
                | ArithmeticException e) {
            throw ErrorCode.DAMAGED_FILE.error(
                    "Manifest " + name + " is damaged: " + Objects.toString(e.getMessage(), "it is cut short"), e);
        }
    }

    private static <T> T section(ByteBuffer file, long position, Parser<T> parser)
            throws InvalidProtocolBufferException {
        int start = Math.toIntExact(position);
        return parser.parseFrom(file.slice(start + Integer.BYTES, file.getInt(start)));
    }

    /// Whether a transaction is small enough to be stored in its manifest, rather than in a file of its own.
    static boolean canHold(Transaction transaction) {
        return transaction.getSerializedSize() <= LARGEST_INLINE_TRANSACTION;
    }

    public byte[] encode() {
        var sections = new ArrayList<byte[]>();
        StoredManifest.Builder placed = manifest.toBuilder()
                .clearIndexPosition()
                .clearTransactionPosition()
                .clearLaterTransactionPosition();
        if (!indexes.isEmpty()) {
            placed.setIndexPosition(0);
            sections.add(IndexList.newBuilder().addAllSegments(indexes).build().toByteArray());
        }
        if (transaction != null && canHold(transaction)) {
            placed.setTransactionPosition(sizeOf(sections)).setLaterTransactionPosition(sizeOf(sections));
            sections.add(transaction.toByteArray());
        }
        int manifestPosition = sizeOf(sections);
        sections.add(placed.build().toByteArray());

        ByteBuffer file = ByteBuffer.allocate(sizeOf(sections) + TRAILER_BYTES).order(LITTLE_ENDIAN);
        sections.forEach(section -> file.putInt(section.length).put(section));
        return file.putLong(manifestPosition)
                .putShort((short) 0)
                .putShort((short) 2)
                .putInt(MAGIC)
                .array();
    }

    private static int sizeOf(List<byte[]> sections) {
        return sections.stream()
                .mapToInt(section -> Integer.BYTES + section.length)
                .sum();
    }
}
