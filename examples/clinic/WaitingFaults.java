import java.io.IOException;
import java.net.Socket;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.ReentrantLock;

/** Services whose threads wait. */
public class WaitingFaults {
    static final Object LEDGER = new Object();

    static void flush() throws InterruptedException {
        synchronized (LEDGER) {
            Thread.sleep(30);
        }
    }

    static void read() {
        synchronized (LEDGER) {
            Work.sink = "balance";
        }
    }

    public static void slowHolder() {
        Work.paced("flusher", 1, 10, WaitingFaults::flush);
        Work.paced("reader", 6, 2, WaitingFaults::read);
    }

    static void transfer(ReentrantLock from, ReentrantLock to) throws InterruptedException {
        from.lock();
        Thread.sleep(100);
        to.lock();
        to.unlock();
        from.unlock();
    }

    public static void deadlock() {
        ReentrantLock savings = new ReentrantLock(), current = new ReentrantLock();
        Work.paced("deposit", 1, 0, () -> transfer(current, savings));
        Work.paced("withdrawal", 1, 0, () -> transfer(savings, current));
    }

    static void render() throws InterruptedException { Thread.sleep(50); }

    public static void smallPool() {
        ExecutorService pool = Executors.newFixedThreadPool(2);
        Work.paced("client", 12, 0, () -> pool.submit(() -> Work.run(WaitingFaults::render)).get());
    }

    static Object borrowConnection(BlockingQueue<Object> pool) throws InterruptedException { return pool.take(); }

    public static void fewConnections() {
        BlockingQueue<Object> pool = new ArrayBlockingQueue<>(2, true, java.util.List.of("first", "second"));
        Work.paced("request", 10, 1, () -> {
            Object connection = borrowConnection(pool);
            Thread.sleep(20);
            pool.put(connection);
        });
    }

    static int askPrice(Socket peer) throws IOException {
        peer.getOutputStream().write(1);
        return peer.getInputStream().read();
    }

    public static void slowPeer() throws IOException {
        Socket peer = Work.echoServer(150);
        Work.paced("request", 1, 5, () -> askPrice(peer));
    }

    static void lookUp(Object entry) throws InterruptedException {
        synchronized (entry) {
            Thread.sleep(20);
        }
    }

    /** Needs JDK 21 to 23. */
    public static void pinning() throws Exception {
        ExecutorService threads = Work.virtualThreads();
        for (int i = 0; i < 50; i++) {
            threads.submit(() -> {
                while (true) {
                    lookUp(new Object());
                    Thread.sleep(1);
                }
            });
        }
    }

    static void callBackEnd(Semaphore permits) throws InterruptedException {
        permits.acquire();
        Thread.sleep(20);
        permits.release();
    }

    /** Needs JDK 21 or later. */
    public static void fewPermits() throws Exception {
        ExecutorService threads = Work.virtualThreads();
        Semaphore permits = new Semaphore(4, true);
        for (int i = 0; i < 300; i++) {
            threads.submit(() -> {
                while (true) callBackEnd(permits);
            });
        }
    }

    static void refreshToken() throws InterruptedException { Thread.sleep(200); }

    static void handle() throws InterruptedException {
        Work.ordinary();
        if (Work.random(150) == 0) refreshToken();
    }

    /** Shows with {@code --trace WaitingFaults.handle}. */
    public static void rareSlowCall() { Work.paced("request", 1, 2, WaitingFaults::handle); }
}
