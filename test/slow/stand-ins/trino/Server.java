import io.trino.plugin.memory.MemoryPlugin;
import io.trino.server.testing.TestingTrinoServer;
import java.io.PrintStream;
import java.util.Map;

/** One Trino node with a catalog in memory. It prints its port, and stops when its input closes. */
public class Server {
    public static void main(String[] args) throws Exception {
        // Trino's logging takes over System.out.
        PrintStream out = System.out;
        TestingTrinoServer server = TestingTrinoServer.builder()
                .build();
        server.installPlugin(new MemoryPlugin());
        server.createCatalog("memory", "memory", Map.of("memory.splits-per-node", "1"));
        out.println(server.getBaseUrl().getPort());
        System.in.readAllBytes();
        System.exit(0);
    }
}
