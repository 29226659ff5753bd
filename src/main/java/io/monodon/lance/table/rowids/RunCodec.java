package io.monodon.lance.table.rowids;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.lance.proto.TableProto.IdArray;
import io.monodon.lance.proto.TableProto.IdSegment;
import io.monodon.lance.proto.TableProto.RowIdSequence;
import io.monodon.lance.proto.TableProto.VersionRuns;
import java.nio.ByteBuffer;
import java.util.BitSet;

/// Row ids and row versions to and from the forms that a fragment stores.
public final class RunCodec {

    private RunCodec() {}

    public static Runs decodeIds(ByteString bytes) {
        Runs.Builder ids = Runs.ofIds();
        try {
            RowIdSequence.parseFrom(bytes).getSegmentsList().forEach(segment -> add(segment, ids));
        } catch (InvalidProtocolBufferException | IllegalArgumentException | ArithmeticException e) {
            throw damaged(e);
        }
        return ids.build();
    }

    public static VersionRuns parseVersions(ByteString bytes) {
        try {
            return VersionRuns.parseFrom(bytes);
        } catch (InvalidProtocolBufferException e) {
            throw damaged(e);
        }
    }

    public static Runs decodeVersions(VersionRuns stored) {
        Runs.Builder versions = Runs.ofVersions();
        try {
            for (VersionRuns.Run run : stored.getRunsList()) {
                versions.add(run.getVersion(), add(run.getRows(), Runs.ofIds()).rowCount());
            }
        } catch (IllegalArgumentException | ArithmeticException e) {
            throw damaged(e);
        }
        return versions.build();
    }

    private static MonodonException damaged(Exception cause) {
        return ErrorCode.DAMAGED_FILE.error(
                "The manifest's row ids or row versions are damaged: " + cause.getMessage(), cause);
    }

    private static Runs.Builder add(IdSegment segment, Runs.Builder ids) {
        return switch (segment.getFormCase()) {
            case RANGE ->
                ids.add(
                        segment.getRange().getStart(),
                        segment.getRange().getEnd() - segment.getRange().getStart());
            case HOLED -> {
                long next = segment.getHoled().getStart();
                for (long hole : values(segment.getHoled().getHoles())) {
                    ids.add(next, hole - next);
                    next = hole + 1;
                }
                yield ids.add(next, segment.getHoled().getEnd() - next);
            }
            case MASKED -> {
                IdSegment.Masked masked = segment.getMasked();
                BitSet.valueOf(masked.getPresent().asReadOnlyByteBuffer()).stream()
                        .filter(bit -> bit < masked.getEnd() - masked.getStart())
                        .forEach(bit -> ids.add(masked.getStart() + bit, 1));
                yield ids;
            }
            case SORTED -> ids.addEach(values(segment.getSorted()));
            case UNSORTED -> ids.addEach(values(segment.getUnsorted()));
            case FORM_NOT_SET -> throw new IllegalArgumentException("a segment has an unknown form");
        };
    }

    private static long[] values(IdArray array) {
        IdArray.Packed packed =
                array.hasShorts() ? array.getShorts() : array.hasInts() ? array.getInts() : array.getLongs();
        int width = array.hasShorts() ? Short.BYTES : array.hasInts() ? Integer.BYTES : Long.BYTES;
        ByteBuffer bytes = packed.getValues().asReadOnlyByteBuffer().order(LITTLE_ENDIAN);
        var values = new long[bytes.remaining() / width];
        for (int i = 0; i < values.length; i++) {
            values[i] = packed.getBase()
                    + switch (width) {
                        case Short.BYTES -> Short.toUnsignedLong(bytes.getShort());
                        case Integer.BYTES -> Integer.toUnsignedLong(bytes.getInt());
                        default -> bytes.getLong();
                    };
        }
        return values;
    }

    public static ByteString encodeIds(Runs ids) {
        return RowIdSequence.newBuilder()
                .addAllSegments(IdForms.smallest(ids))
                .build()
                .toByteString();
    }

    public static VersionRuns encodeVersions(Runs versions) {
        VersionRuns.Builder runs = VersionRuns.newBuilder();
        for (int run = 0; run < versions.runCount(); run++) {
            runs.addRunsBuilder()
                    .setRows(IdForms.range(versions.start(run), versions.length(run)))
                    .setVersion(versions.first(run));
        }
        return runs.build();
    }
}
