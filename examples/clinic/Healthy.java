import java.io.IOException;
import java.net.Socket;
import java.security.MessageDigest;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Pattern;
import java.util.zip.Deflater;

/** Services with nothing wrong, each of which looks a little like a faulty one. */
public class Healthy {
    static Socket connection;

    public static void idle() throws IOException {
        Executors.newFixedThreadPool(4).execute(Work::ordinary);
        connection = Work.echoServer(0);
    }

    public static void boundedCache() {
        Map<Long, byte[]> cache = new LinkedHashMap<>() {
            @Override
            protected boolean removeEldestEntry(Map.Entry<Long, byte[]> eldest) { return size() > 2500; }
        };
        Work.paced("lookup", 1, 1, () -> cache.put(System.nanoTime(), new byte[8000]));
    }

    public static void busyButEfficient() throws Exception {
        MessageDigest digest = MessageDigest.getInstance("SHA-256");
        Pattern sku = Pattern.compile("[A-Z]{3}-\\d+");
        byte[] body = new byte[40_000];
        Work.paced("worker", 1, 0, () -> {
            Work.ordinary();
            Work.sink = digest.digest(body);
            Work.sink = sku.matcher("ABC-" + Work.random(1000)).matches();
        });
    }

    public static void roomyPool() {
        ExecutorService pool = Executors.newFixedThreadPool(8);
        Object counter = new Object();
        Work.paced("client", 2, 5, () -> pool.submit(() -> Work.run(() -> {
            Thread.sleep(5);
            synchronized (counter) {
                Work.sink = "counted";
            }
        })).get());
    }

    public static void tidyPipeline() throws IOException {
        BlockingQueue<byte[]> pages = new ArrayBlockingQueue<>(100);
        Socket store = Work.echoServer(0);
        Work.paced("producer", 1, 5, () -> pages.put(new byte[4000]));
        Work.paced("consumer", 1, 0, () -> {
            byte[] page = pages.take();
            Deflater deflater = new Deflater();
            deflater.setInput(page);
            deflater.finish();
            store.getOutputStream().write(deflater.deflate(new byte[4000]));
            deflater.end();
            store.getInputStream().read();
        });
    }

    /** Needs JDK 21 or later. */
    public static void manyVirtualThreads() throws Exception {
        ExecutorService threads = Work.virtualThreads();
        Work.paced("acceptor", 1, 2, () -> threads.submit(() -> Work.run(() -> {
            Thread.sleep(500);
            Work.ordinary();
        })));
    }
}
