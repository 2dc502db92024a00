import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.nio.channels.Selector;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.ReentrantLock;

/** Threads that wait in the way that the arguments name, and time it for themselves. */
public class Waits {
    interface Work { void run() throws Exception; }
    static class Gate {}

    static final Gate GATE = new Gate();
    static final ReentrantLock LOCK = new ReentrantLock();
    static final List<Thread> THREADS = new ArrayList<>();

    static void start(int count, String name, Work work) {
        for (int i = 0; i < count; i++) {
            Thread thread = new Thread(() -> {
                long start = System.nanoTime();
                try {
                    work.run();
                } catch (Exception e) {
                    throw new IllegalStateException(e);
                }
                if (name != null) Meter.add(name, System.nanoTime() - start);
            });
            THREADS.add(thread);
            thread.start();
        }
    }

    static void sleep() throws Exception { Thread.sleep(2000); }
    static void spin() { for (long end = System.nanoTime() + 2_000_000_000L; System.nanoTime() < end; ) Meter.spin(10_000); }
    static void select() throws Exception { Selector.open().select(2000); }
    static void accept() throws Exception {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            socket.setSoTimeout(2000);
            socket.accept();
        } catch (SocketTimeoutException expected) {
            Meter.sink++;
        }
    }

    static void enter() throws Exception {
        long start = System.nanoTime();
        synchronized (GATE) {
            Meter.add("Waits.enter", System.nanoTime() - start);
            Thread.sleep(4);
        }
    }

    static void acquire() throws Exception {
        long start = System.nanoTime();
        LOCK.lock();
        try {
            Meter.add("Waits.acquire", System.nanoTime() - start);
            Thread.sleep(4);
        } finally {
            LOCK.unlock();
        }
    }

    static void repeat(Work work) throws Exception {
        for (int i = 0; i < 60; i++) {
            work.run();
            Thread.sleep(1);
        }
    }

    public static void main(String[] args) throws Exception {
        Meter.cpu();
        ExecutorService idle = Executors.newFixedThreadPool(1);
        idle.submit(() -> 0).get();
        if (args[0].equals("wall")) {
            start(Integer.parseInt(args[1]), "Waits.sleep", Waits::sleep);
            start(2, "Waits.spin", Waits::spin);
            start(1, "Waits.select", Waits::select);
            start(1, "Waits.accept", Waits::accept);
        } else {
            CountDownLatch never = new CountDownLatch(1);
            start(1, null, () -> never.await(300, java.util.concurrent.TimeUnit.MILLISECONDS));
            start(4, null, () -> repeat(Waits::enter));
            start(4, null, () -> repeat(Waits::acquire));
        }
        for (Thread thread : THREADS) thread.join();
        idle.shutdown();
        Meter.report();
    }
}
