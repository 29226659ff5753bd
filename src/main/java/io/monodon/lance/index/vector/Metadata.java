package io.monodon.lance.index.vector;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.InvalidProtocolBufferException;
import io.monodon.base.ErrorCode;
import io.monodon.lance.file.FileReader;
import io.monodon.lance.file.FileWriter;
import io.monodon.lance.proto.VectorProto.PartitionTable;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;

/// The names of an index's files, and the entries in their schemas' metadata.

final class Metadata {
    static final String INDEX_FILE = "index.idx";
    static final String CODES_FILE = "auxiliary.idx";
    static final String INDEX = "lance:index";
    static final String GRAPHS = "lance:hnsw";
    static final String NO_GRAPHS = "lance:flat";
    static final String STORAGE = "storage_metadata";
    static final String METRIC = "distance_type";
    private static final String PARTITIONS = "lance:ivf";
    private static final ObjectMapper JSON = new ObjectMapper();

    private Metadata() {}

    static ObjectNode object() {
        return JSON.createObjectNode();
    }

    /// Lance keeps JSON texts as strings within an array.
    static String texts(List<String> texts) {
        return JSON.valueToTree(texts).toString();
    }

    static JsonNode parse(String text) {
        try {
            return JSON.readTree(text);
        } catch (JsonProcessingException e) {
            throw ErrorCode.DAMAGED_FILE.error("A vector index is damaged: its metadata is not JSON", e);
        }
    }

    /// A missing node if the file has no such entry.
    static JsonNode json(FileReader file, String key) {
        return parse(file.schema().metadata().getOrDefault(key, ""));
    }

    static void putPartitions(FileWriter file, PartitionTable.Builder table, int[] rowCounts) {
        long start = 0;
        for (int rows : rowCounts) {
            table.addStarts(start).addRowCounts(rows);
            start += rows;
        }
        file.putMetadata(
                PARTITIONS,
                Integer.toString(
                        file.addGlobalBuffer(MemorySegment.ofArray(table.build().toByteArray()))));
    }

    /// The table with its starts, which a writer may leave out.
    static PartitionTable partitions(FileReader file) throws InvalidProtocolBufferException {
        int buffer = json(file, PARTITIONS).asInt();
        require(buffer > 0 && buffer < file.globalBufferCount(), "it lists no partitions");
        PartitionTable.Builder table =
                PartitionTable.parseFrom(file.globalBuffer(buffer).toArray(ValueLayout.JAVA_BYTE)).toBuilder();
        long end = 0;
        for (int i = 0; i < table.getRowCountsCount(); i++) {
            if (i == table.getStartsCount()) {
                table.addStarts(end);
            }
            long start = table.getStarts(i);
            end = start + table.getRowCounts(i);
            require(start >= 0 && end >= start && end <= file.rowCount(), "a partition lies outside its file");
        }
        return table.build();
    }

    static void require(boolean condition, String fault) {
        if (!condition) {
            throw ErrorCode.DAMAGED_FILE.error("A vector index is damaged: " + fault);
        }
    }
}
