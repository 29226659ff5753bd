import java.io.IOException;
import java.util.Map;
import org.lance.namespace.RestAdapter;

/// Lance's own REST server over a folder, on a loopback port, until its input ends.
final class LanceAdapter {
    static void main(String[] arguments) throws IOException {
        try (var adapter = new RestAdapter("dir", Map.of("root", arguments[0]), "127.0.0.1", 0)) {
            adapter.start();
            System.out.println(adapter.getPort());
            System.in.readAllBytes();
        }
    }
}
