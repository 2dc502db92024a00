import candor.Candor;
import candor.Label;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.channels.Selector;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** Threads that start, wait and end. */
final class Threads {
    static final Object MONITOR = new Object();
    static final ReentrantLock LOCK = new ReentrantLock();

    static void storm() {
        Torture.repeat(3, n -> {
            Thread brief = new Thread(() -> {
                Thread.currentThread().setName("round-brief-" + n);
                Torture.kept = new byte[20_000];
                Torture.burn(50_000);
            });
            brief.start();
            brief.setName("other");
            brief.join();
        });
        Torture.repeat(1, n -> Storms.attachAndDetach());
    }

    static void contend() {
        synchronized (MONITOR) { Torture.burn(3000); }
        LOCK.lock();
        try {
            Torture.kept = new long[500];
            Torture.burn(3000);
        } finally {
            LOCK.unlock();
        }
    }

    static void waiting() throws IOException {
        Torture.repeat(6, n -> contend());
        Torture.repeat(1, n -> {
            synchronized (MONITOR) { MONITOR.wait(1); }
            LockSupport.parkNanos(100_000);
        });
        Selector selector = Selector.open();
        Torture.repeat(1, n -> {
            long start = System.nanoTime();
            Thread.sleep(5);
            Torture.require(System.nanoTime() - start >= 4_900_000, "a sleep ended early");
            selector.select(5);
        });
        ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        Torture.repeat(1, n -> server.accept().close());
        Torture.repeat(1, n -> {
            try (Socket client = new Socket(server.getInetAddress(), server.getLocalPort())) {
                Torture.require(client.getInputStream().read() == -1, "a read");
            }
            Thread.sleep(2);
        });
    }

    /** Real deadlocks that interrupts break, on locks and threads that are soon garbage, and exceptions to tell of it. */
    static void deadlocks() {
        Torture.repeat(3, n -> {
            ReentrantLock lock = new ReentrantLock();
            Object monitor = n % 2 == 0 ? new int[1] : new Object();
            lock.lock();
            Thread other = new Thread(() -> {
                synchronized (monitor) {
                    try {
                        lock.lockInterruptibly();
                    } catch (InterruptedException expected) {
                        Torture.kept = expected;
                    }
                }
            });
            other.setDaemon(true);
            other.start();
            while (!lock.hasQueuedThreads()) Thread.yield();
            Thread breaker = new Thread(() -> {
                LockSupport.parkNanos(n % 50 == 0 ? 700_000_000 : 2_000_000);
                other.interrupt();
            });
            breaker.setDaemon(true);
            breaker.start();
            synchronized (monitor) { Torture.burn(100); }
        });
        Torture.collectOften();
    }

    static long parkBelow(int depth) {
        if (depth > 0) return parkBelow(depth - 1) + 1;
        Thread.yield();
        contend();
        LockSupport.parkNanos(50_000);
        return 0;
    }

    static void virtual() throws Exception {
        ExecutorService threads = (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        List<Callable<Long>> tasks = new ArrayList<>();
        for (int i = 0; i < 100; i++) {
            int depth = i;
            tasks.add(() -> {
                Label label = Candor.label("depth", Integer.toString(depth));
                long result = parkBelow(depth);
                label.close();
                return result;
            });
        }
        ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        Torture.repeat(1, n -> {
            Future<Integer> reader = threads.submit(() -> {
                try (Socket client = new Socket(server.getInetAddress(), server.getLocalPort())) {
                    return client.getInputStream().read();
                }
            });
            try (Socket served = server.accept()) {
                Thread.sleep(2);
                served.getOutputStream().write(7);
                Torture.require(reader.get() == 7, "a virtual thread's read");
            }
        });
        Torture.repeat(2, n -> {
            for (Future<Long> task : threads.invokeAll(tasks)) task.get();
        });
        Torture.collectOften();
    }
}
