import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.zip.Deflater;

/** Services that waste memory, or keep it. */
public class MemoryFaults {
    static final Map<Long, byte[]> SESSIONS = new HashMap<>();
    static final List<Object> KEPT = new ArrayList<>();

    static byte[] thumbnail(byte[] image) { return image.clone(); }

    public static void garbage() {
        byte[] image = new byte[300_000];
        Object[] recent = new Object[100];
        Work.paced("worker", 1, 0, () -> recent[Work.random(recent.length)] = thumbnail(image));
    }

    static void openSession() { SESSIONS.put(System.nanoTime(), new byte[8000]); }

    public static void heapLeak() { Work.paced("login", 1, 2, MemoryFaults::openSession); }

    static void compress() {
        Deflater deflater = new Deflater();
        deflater.setInput(new byte[100]);
        deflater.deflate(new byte[100]);
        KEPT.add(deflater);
    }

    public static void nativeLeak() { Work.paced("zipper", 1, 25, MemoryFaults::compress); }

    static void loadPlugin() {
        ClassLoader loader = new URLClassLoader(new URL[0]);
        KEPT.add(Proxy.newProxyInstance(loader, new Class<?>[] {Runnable.class}, (proxy, method, arguments) -> null));
    }

    public static void classLeak() { Work.paced("plugins", 1, 10, MemoryFaults::loadPlugin); }

    static void notifyLater() {
        java.util.concurrent.ExecutorService pool = Executors.newFixedThreadPool(1);
        pool.execute(Work::ordinary);
        KEPT.add(pool);
    }

    public static void threadLeak() { Work.paced("notifier", 1, 100, MemoryFaults::notifyLater); }
}
