import java.io.FileOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;

/** Waits for a slow server, a quick one and a named pipe, or writes to very many files. */
public class Exchanges {
    static int serve(Crew crew, int millis) throws IOException {
        ServerSocket server = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
        crew.once("acceptor", () -> {
            for (; ; ) {
                Socket client = server.accept();
                crew.once("server", () -> {
                    while (client.getInputStream().read() >= 0) {
                        Crew.nap(millis);
                        client.getOutputStream().write(1);
                    }
                });
            }
        });
        return server.getLocalPort();
    }

    static void ask(Socket socket) throws IOException {
        socket.getOutputStream().write(1);
        if (socket.getInputStream().read() != 1) throw new IOException("no answer");
    }

    public static void main(String[] args) throws Exception {
        Crew servers = new Crew("platform");
        Crew crew = new Crew(args[1]);
        if (args[0].equals("files")) {
            for (int i = 0; i < 1000; i++) {
                try (FileOutputStream out = new FileOutputStream("part-" + i + ".dat")) { out.write(i); }
            }
            return;
        }
        if (args[0].equals("older")) {
            int port = serve(servers, 1_000_000);
            crew.once("stuck", () -> ask(new Socket(InetAddress.getLoopbackAddress(), port)));
            Thread.sleep(300);
            Meter.add("port", port);
            Meter.report();
            Crew.awaitOrder("waiting");
            return;
        }
        // Long, because the meter also counts the wait for a carrier once the answer has come.
        for (int millis : new int[] {90, 30}) {
            int port = serve(servers, millis);
            for (int i = 0; i < 3; i++) {
                Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
                socket.setSoTimeout(i == 0 ? 0 : 20_000);
                crew.repeat("client", 1, () -> {
                    Crew.time("127.0.0.1:" + port, () -> ask(socket));
                    Crew.nap(3);
                });
            }
        }
        new ProcessBuilder("mkfifo", "orders.fifo").start().waitFor();
        java.io.RandomAccessFile pipe = new java.io.RandomAccessFile("orders.fifo", "rw");
        servers.once("writer", () -> { for (; ; ) { Crew.nap(20); pipe.write(1); } });
        servers.repeat("reader", 1, () -> Crew.time("/orders.fifo", () -> pipe.read()));
        crew.finishAfter(Long.parseLong(args[2]));
        System.exit(0);
    }
}
