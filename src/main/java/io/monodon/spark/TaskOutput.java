package io.monodon.spark;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Parser;
import io.monodon.lance.proto.TableProto.Fragment;
import io.monodon.lance.proto.TableProto.IndexSegment;
import io.monodon.lance.proto.TransactionProto.Append;
import java.util.List;
import org.apache.spark.sql.connector.write.WriterCommitMessage;

/// What a task has written. It is a class of plain bytes because Kryo can carry neither records nor messages.
final class TaskOutput implements WriterCommitMessage {
    private final byte[] bytes;

    TaskOutput(List<Fragment> fragments) {
        bytes = Append.newBuilder().addAllFragments(fragments).build().toByteArray();
    }

    TaskOutput(IndexSegment segment) {
        bytes = segment.toByteArray();
    }

    List<Fragment> fragments() {
        return parse(Append.parser()).getFragmentsList();
    }

    IndexSegment segment() {
        return parse(IndexSegment.parser());
    }

    private <T> T parse(Parser<T> parser) {
        try {
            return parser.parseFrom(bytes);
        } catch (InvalidProtocolBufferException e) {
            throw new IllegalStateException(e);
        }
    }
}
