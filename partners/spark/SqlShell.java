import java.util.List;
import org.apache.spark.sql.SparkSession;

/// Runs each line of its input as Spark SQL. It answers with a line of JSON rows, or with `!` and the error.
/// Spark is configured by `spark.*` system properties.
class SqlShell {
    public static void main(String[] arguments) {
        SparkSession spark = SparkSession.builder().getOrCreate();
        for (String sql = IO.readln(); sql != null; sql = IO.readln()) {
            try {
                List<String> rows = spark.sql(sql).toJSON().collectAsList();
                System.out.println("[" + String.join(",", rows) + "]");
            } catch (Exception e) {
                System.out.println("!" + e.toString().replace('\n', ' '));
            }
        }
        spark.stop();
    }
}
