package io.monodon.lance.index.vector;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.arrow.Buffers;
import io.monodon.arrow.RowRanges;
import io.monodon.arrow.Slots;
import io.monodon.arrow.Vectors;
import io.monodon.lance.file.FileReader;
import io.monodon.lance.file.FileWriter;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/// Graphs in `index.idx`: a row for each node of each level, from the lowest level up. Each partition has a JSON text
/// that says where its levels begin.

final class GraphFile {
    private static final int BATCH_NODES = 16_384;
    private static final ArrowType NODE = new ArrowType.Int(32, false);
    private static final Field NODES = Field.nullable("__vector_id", NODE);
    private static final Field LINKS = list("__neighbors", NODE);
    private static final Field DISTANCES = list("_distance", CodeColumn.FLOAT);
    static final Schema SCHEMA = new Schema(List.of(NODES, LINKS, DISTANCES));

    /// @param rows how many rows of the file the graph took
    record Written(int rows, String json) {}

    private GraphFile() {}

    private static Field list(String name, ArrowType item) {
        return new Field(name, FieldType.nullable(ArrowType.List.INSTANCE), List.of(Field.nullable("item", item)));
    }

    static Written write(GraphBuilder built, Settings settings, FileWriter file, BufferAllocator allocator) {
        ObjectNode json = Metadata.object().put("entry_point", built.graph().entry());
        json.putObject("params")
                .put("max_level", GraphBuilder.LEVELS)
                .put("m", settings.links())
                .put("ef_construction", settings.buildWidth())
                .put("prefetch_distance", 2);
        ArrayNode offsets = json.putArray("level_offsets").add(0);
        int rows = 0;
        for (int level = 0; level < GraphBuilder.LEVELS; level++) {
            int[] nodes = built.nodesOn(level);
            for (int first = 0; first < nodes.length; first += BATCH_NODES) {
                writeNodes(
                        built,
                        level,
                        Arrays.copyOfRange(nodes, first, Math.min(nodes.length, first + BATCH_NODES)),
                        file,
                        allocator);
            }
            rows += nodes.length;
            offsets.add(rows);
        }
        return new Written(rows, json.toString());
    }

    private static void writeNodes(
            GraphBuilder built, int level, int[] nodes, FileWriter file, BufferAllocator allocator) {
        file.write(nodes.length, column -> switch (column) {
            case 0 -> Vectors.integers(NODES, nodes.length, row -> nodes[row], allocator);
            case 1 ->
                lists(LINKS, nodes, node -> MemorySegment.ofArray(built.graph().links()[level][node]), allocator);
            default -> lists(DISTANCES, nodes, node -> MemorySegment.ofArray(built.distances(level, node)), allocator);
        });
    }

    private static FieldVector lists(
            Field field, int[] nodes, IntFunction<MemorySegment> values, BufferAllocator allocator) {
        return Vectors.build(field, allocator, vector -> {
            var lists = (ListVector) vector;
            lists.allocateNew();
            for (int row = 0; row < nodes.length; row++) {
                lists.startNewValue(row);
                lists.endValue(row, (int) values.apply(nodes[row]).byteSize() / Integer.BYTES);
            }
            lists.setValueCount(nodes.length);
            Buffers.view(lists.getDataVector().getValidityBuffer()).fill((byte) -1);
            MemorySegment items = Buffers.view(lists.getDataVector().getDataBuffer());
            for (int row = 0; row < nodes.length; row++) {
                items.asSlice((long) Integer.BYTES * lists.getElementStartIndex(row))
                        .copyFrom(values.apply(nodes[row]));
            }
        });
    }

    static Graph read(FileReader file, long start, int rows, JsonNode json, int nodes, BufferAllocator allocator) {
        RowRanges range = RowRanges.of(start, start + rows);
        try (FieldVector idVector = file.column(NODES.getName()).read(range, allocator);
                FieldVector linkVector = file.column(LINKS.getName()).read(range, allocator)) {
            var ids = new Slots(idVector);
            var lists = new Slots(linkVector);
            MemorySegment items = lists.children().getFirst().data();
            var levels = new ArrayList<int[][]>();
            int row = 0;
            for (JsonNode end : json.path("level_offsets")) {
                Metadata.require(end.asInt() <= rows && levels.size() < 64, "a graph's levels lie outside it");
                if (end.asInt() > row) {
                    levels.add(Graph.emptyLevel(nodes));
                }
                for (; row < end.asInt(); row++) {
                    int[] links = items.asSlice(
                                    Integer.BYTES * lists.start(row),
                                    Integer.BYTES * (lists.start(row + 1) - lists.start(row)))
                            .toArray(ValueLayout.JAVA_INT_UNALIGNED);
                    for (int link : links) {
                        checked(link, nodes);
                    }
                    levels.getLast()[checked(ids.integer(row), nodes)] = links;
                }
            }
            Metadata.require(!levels.isEmpty(), "a graph has no levels");
            return new Graph(
                    levels.toArray(int[][][]::new),
                    checked(json.path("entry_point").asLong(), nodes));
        }
    }

    private static int checked(long node, int nodes) {
        Metadata.require(node >= 0 && node < nodes, "a graph names a row that its partition lacks");
        return (int) node;
    }
}
