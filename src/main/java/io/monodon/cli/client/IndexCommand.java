package io.monodon.cli.client;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.client.Client;
import io.monodon.client.Routes;
import java.io.IOException;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "index", description = "Builds or replaces an index of a Lance table.")
public final class IndexCommand extends TableCommand {
    @Parameters(index = "1", paramLabel = "COLUMN")
    private String column;

    @Parameters(
            index = "2",
            paramLabel = "KIND",
            description =
                    "btree, bitmap, label_list, ngram, zonemap, bloomfilter, fts, or a vector kind such as ivf_pq, ivf_rq or ivf_hnsw_sq.")
    private String kind;

    @Option(
            names = "-P",
            paramLabel = "KEY=VALUE",
            description = "A parameter, such as name, distance_type or num_partitions.")
    private Map<String, String> parameters = Map.of();

    @Option(names = "--detach", description = "Does not wait for the job.")
    private boolean detach;

    @Override
    void run(Client api) throws IOException, InterruptedException {
        ObjectNode body = Client.object().put("column", column).put("index_type", kind);
        parameters.forEach(body::put);
        follow(api, jobOf(api.post(Routes.lance(table, "create_index"), body)), detach);
    }
}
