import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.arrow.vector.FieldVector;

/// One side of `engine.mjs`, in a process of its own. Each line of input is a list of calls, which are timed here.
abstract class Side {
    private static final ObjectMapper JSON = new ObjectMapper();

    /// Does what is not to be timed, and returns the rest.
    abstract Callable<Answer> prepare(JsonNode call) throws Exception;

    /// The number of rows, and the first values of one column.
    static final class Answer {
        private static final int MOST_VALUES = 5000;

        public final List<Object> values = new ArrayList<>();
        public long rows;

        static Answer ofRows(long rows) {
            var answer = new Answer();
            answer.rows = rows;
            return answer;
        }

        void add(FieldVector column) {
            rows += column.getValueCount();
            for (int row = 0; row < column.getValueCount() && values.size() < MOST_VALUES; row++) {
                values.add(column.getObject(row));
            }
        }
    }

    final void serve() throws Exception {
        try (MappingIterator<Map<String, JsonNode>> rounds =
                JSON.readerForMapOf(JsonNode.class).readValues(System.in)) {
            while (rounds.hasNext()) {
                var results = new ArrayList<Map<String, Object>>();
                for (JsonNode call : rounds.next().get("calls")) {
                    Callable<Answer> work = prepare(call);
                    long start = System.nanoTime();
                    Answer answer = work.call();
                    results.add(Map.of("millis", (System.nanoTime() - start) / 1e6, "answer", answer));
                }
                System.out.println(JSON.writeValueAsString(results));
            }
        }
        System.exit(0);
    }

    static List<String> texts(JsonNode array) {
        return array.valueStream().map(JsonNode::asText).toList();
    }

    static List<Long> numbers(JsonNode array) {
        return array.valueStream().map(JsonNode::asLong).toList();
    }

    static float[] floats(JsonNode array) {
        return JSON.convertValue(array, float[].class);
    }

    /// The column whose values stand for a read's result.
    static String shown(JsonNode call) {
        return call.has("text") ? "_score" : "id";
    }
}
