package io.monodon.lance.index.vector;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.lance.file.FileWriter;
import io.monodon.lance.kernel.Scorer;
import java.util.List;

/// One way of storing points in `auxiliary.idx`. Arrays of columns follow the order of [#columns].

sealed interface Quantizer permits FlatQuantizer, ScalarQuantizer, ProductQuantizer, RabitQuantizer {
    List<CodeColumn> columns();

    /// The codes of some points, row by row.
    ///
    /// @param centroids for each point, that of its partition
    byte[][] encode(float[] points, float[][] centroids);

    /// A whole partition's first column, in the order that the file wants.
    default byte[] arrange(byte[] codes) {
        return codes;
    }

    /// Readies a partition, as the file has it, for searching.
    CodedRows load(byte[][] columns, int rows, float[] centroid);

    /// Gives the products of a query's point with loaded codes.
    Scorer scorer(float[] point);

    /// Fills in the file's `storage_metadata`, and writes any buffer that it refers to.
    void describe(ObjectNode json, FileWriter file);

    /// How many candidates a search keeps at first, besides its results. With too few it starts again.
    int spareCandidates();
}
