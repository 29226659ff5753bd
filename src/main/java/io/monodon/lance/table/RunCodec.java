package io.monodon.lance.table;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.lance.batch.RowRanges;
import io.monodon.lance.proto.TableProto.IdArray;
import io.monodon.lance.proto.TableProto.IdSegment;
import io.monodon.lance.proto.TableProto.RowIdSequence;
import io.monodon.lance.proto.TableProto.VersionRuns;
import java.nio.ByteBuffer;
import java.util.BitSet;

/// Row ids and row versions to and from the forms that a fragment stores.
final class RunCodec {
    /// About what one range takes once stored.
    private static final long RANGE_BYTES = 12;

    private RunCodec() {}

    static Runs decodeIds(ByteString bytes) {
        Runs.Builder ids = Runs.ofIds();
        try {
            RowIdSequence.parseFrom(bytes).getSegmentsList().forEach(segment -> add(segment, ids));
        } catch (InvalidProtocolBufferException | IllegalArgumentException | ArithmeticException e) {
            throw damaged(e);
        }
        return ids.build();
    }

    static Runs decodeVersions(ByteString bytes) {
        Runs.Builder versions = Runs.ofVersions();
        try {
            for (VersionRuns.Run run : VersionRuns.parseFrom(bytes).getRunsList()) {
                versions.add(run.getVersion(), add(run.getRows(), Runs.ofIds()).rowCount());
            }
        } catch (InvalidProtocolBufferException | IllegalArgumentException | ArithmeticException e) {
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

    /// Stores the ids in the smallest of three forms, since every later manifest repeats them.
    static ByteString encodeIds(Runs ids) {
        long least = Long.MAX_VALUE;
        long end = 0;
        boolean ascending = true;
        for (int run = 0; run < ids.runCount(); run++) {
            ascending &= ids.first(run) >= end;
            least = Math.min(least, ids.first(run));
            end = Math.max(end, ids.first(run) + ids.length(run));
        }
        boolean narrow = end - least <= Integer.MAX_VALUE;
        long asRanges = RANGE_BYTES * (ids.runCount() - 1);
        long asMask = ascending && narrow ? Math.ceilDiv(end - least, Byte.SIZE) : Long.MAX_VALUE;
        long asArray = (long) ids.rowCount() * (narrow ? Integer.BYTES : Long.BYTES);

        RowIdSequence.Builder sequence = RowIdSequence.newBuilder();
        if (asRanges <= Math.min(asMask, asArray)) {
            for (int run = 0; run < ids.runCount(); run++) {
                sequence.addSegments(range(ids.first(run), ids.length(run)));
            }
        } else if (asMask <= asArray) {
            sequence.addSegmentsBuilder().setMasked(mask(ids, least, end));
        } else {
            IdArray array = array(ids, least, narrow);
            sequence.addSegments(
                    ascending
                            ? IdSegment.newBuilder().setSorted(array)
                            : IdSegment.newBuilder().setUnsorted(array));
        }
        return sequence.build().toByteString();
    }

    private static IdSegment.Masked mask(Runs ids, long least, long end) {
        var present = new BitSet();
        for (int run = 0; run < ids.runCount(); run++) {
            int from = (int) (ids.first(run) - least);
            present.set(from, from + ids.length(run));
        }
        return IdSegment.Masked.newBuilder()
                .setStart(least)
                .setEnd(end)
                .setPresent(ByteString.copyFrom(present.toByteArray()))
                .build();
    }

    private static IdArray array(Runs ids, long least, boolean narrow) {
        ByteBuffer bytes = ByteBuffer.allocate(ids.rowCount() * (narrow ? Integer.BYTES : Long.BYTES))
                .order(LITTLE_ENDIAN);
        for (long id : ids.get(RowRanges.of(0, ids.rowCount()))) {
            if (narrow) {
                bytes.putInt((int) (id - least));
            } else {
                bytes.putLong(id);
            }
        }
        IdArray.Packed.Builder packed = IdArray.Packed.newBuilder().setValues(ByteString.copyFrom(bytes.array()));
        return (narrow
                        ? IdArray.newBuilder().setInts(packed.setBase(least))
                        : IdArray.newBuilder().setLongs(packed))
                .build();
    }

    static ByteString encodeVersions(Runs versions) {
        VersionRuns.Builder runs = VersionRuns.newBuilder();
        for (int run = 0; run < versions.runCount(); run++) {
            runs.addRunsBuilder()
                    .setRows(range(versions.start(run), versions.length(run)))
                    .setVersion(versions.first(run));
        }
        return runs.build().toByteString();
    }

    private static IdSegment range(long start, long length) {
        return IdSegment.newBuilder()
                .setRange(IdSegment.Span.newBuilder().setStart(start).setEnd(start + length))
                .build();
    }
}
