import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.RESTCatalogServlet;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.server.Server;

/// Iceberg's reference REST server over its JDBC catalog, on a loopback port, until its input ends. The arguments are
/// the catalog's properties, as `name=value`.
final class IcebergReference {
    static void main(String[] arguments) throws Exception {
        var catalog = new JdbcCatalog();
        catalog.initialize("reference", properties(arguments));
        var context = new ServletContextHandler();
        context.addServlet(new RESTCatalogServlet(new RESTCatalogAdapter(catalog)), "/*");
        var server = new Server(new InetSocketAddress("127.0.0.1", 0));
        server.setHandler(context);
        server.start();
        System.out.println(server.getURI().getPort());
        System.in.readAllBytes();
        System.exit(0);
    }

    static Map<String, String> properties(String[] arguments) {
        return Arrays.stream(arguments)
                .map(property -> property.split("=", 2))
                .collect(Collectors.toMap(parts -> parts[0], parts -> parts[1]));
    }
}
