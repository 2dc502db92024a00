import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;

/** What all services share. */
class Work {
    interface Task {
        void run() throws Exception;
    }

    static volatile Object sink;

    static int random(int bound) { return ThreadLocalRandom.current().nextInt(bound); }

    /** A little of everything that a request does. */
    static void ordinary() {
        int[] prices = new int[1500];
        for (int i = 0; i < prices.length; i++) prices[i] = random(10_000);
        Arrays.sort(prices);
        Map<String, Integer> byName = new HashMap<>();
        for (int i = 0; i < 100; i++) byName.merge("item" + prices[i * 15] % 50, 1, Integer::sum);
        sink = byName.toString();
    }

    /** Starts threads that run the task again and again, and sleep that long in between. */
    static void paced(String name, int threads, long pauseMillis, Task task) {
        for (int i = 1; i <= threads; i++) {
            new Thread(() -> {
                while (true) {
                    run(task);
                    if (pauseMillis > 0) run(() -> Thread.sleep(pauseMillis));
                }
            }, name + "-" + i).start();
        }
    }

    static void run(Task task) {
        try {
            task.run();
        } catch (Exception failure) {
            throw new IllegalStateException(failure);
        }
    }

    /** By reflection, so that the clinic also compiles before JDK 21. */
    static ExecutorService virtualThreads() throws ReflectiveOperationException {
        return (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    }

    /** A connection to a server on loopback that echoes each byte after that delay. */
    static Socket echoServer(long delayMillis) throws IOException {
        ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Socket client = new Socket(server.getInetAddress(), server.getLocalPort());
        Socket accepted = server.accept();
        paced("echo", 1, 0, () -> {
            int question = accepted.getInputStream().read();
            if (delayMillis > 0) Thread.sleep(delayMillis);
            accepted.getOutputStream().write(question);
        });
        return client;
    }
}
