import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.channels.Selector;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.locks.ReentrantLock;
import java.util.zip.Deflater;

/** Threads that wait in the way that the arguments name, and time it for themselves. */
public class Waits {
    interface Work { void run() throws Exception; }
    static class Gate {}

    static final Gate GATE = new Gate();
    static final ReentrantLock LOCK = new ReentrantLock();
    static final List<Thread> THREADS = new ArrayList<>();
    static final Semaphore PERMIT = new Semaphore(1);
    static int millis;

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

    static void sleep() throws Exception { Thread.sleep(millis); }
    static void spin() { for (long end = System.nanoTime() + millis * 1_000_000L; System.nanoTime() < end; ) Meter.spin(10_000); }
    static void select() throws Exception { Selector.open().select(millis); }
    static void accept() throws Exception {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            socket.setSoTimeout(millis);
            socket.accept();
        } catch (SocketTimeoutException expected) {
            Meter.sink++;
        }
    }

    // Loading these classes beside busy threads would seem to lengthen the waits.
    static void loadNetworking() throws Exception {
        Selector.open().close();
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress()); Socket client = new Socket()) {
            client.connect(server.getLocalSocketAddress(), millis);
        }
    }

    // Once the backlog is full the kernel leaves a connection unanswered.
    static void connect() throws Exception {
        List<Socket> clients = new ArrayList<>();
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            for (int i = 0; i < 20; i++) {
                clients.add(new Socket());
                clients.get(i).connect(socket.getLocalSocketAddress(), millis);
            }
            throw new IllegalStateException("the backlog never filled");
        } catch (SocketTimeoutException expected) {
            Meter.sink += clients.size();
        }
    }

    static void deflate() {
        byte[] noise = new byte[1 << 20];
        new java.util.Random(1).nextBytes(noise);
        for (long end = System.nanoTime() + millis * 1_000_000L; System.nanoTime() < end; ) {
            Deflater deflater = new Deflater();
            deflater.setInput(noise);
            deflater.deflate(new byte[2 << 20]);
            deflater.end();
        }
    }

    static Object request() throws Exception {
        long start = System.nanoTime();
        Thread.sleep(40);
        Meter.add("Waits.request", System.nanoTime() - start);
        return null;
    }

    static void serve(int threads) throws Exception {
        ThreadPoolExecutor pool = (ThreadPoolExecutor) Executors.newFixedThreadPool(threads);
        pool.prestartAllCoreThreads();
        Thread.sleep(500);
        for (int i = 0; i < 1500; i++) {
            pool.submit(Waits::request);
            Thread.sleep(1);
        }
        Thread.sleep(300);
        pool.shutdown();
    }

    static void borrow() throws Exception {
        long start = System.nanoTime();
        PERMIT.acquire();
        Meter.add("Waits.borrow", System.nanoTime() - start);
        Thread.sleep(4);
        PERMIT.release();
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
            millis = Integer.parseInt(args[2]);
            loadNetworking();
            start(Integer.parseInt(args[1]), "Waits.sleep", Waits::sleep);
            start(1, "Waits.connect", Waits::connect);
            start(1, "Waits.deflate", Waits::deflate);
            start(Integer.parseInt(args[3]), "Waits.spin", Waits::spin);
            start(1, "Waits.select", Waits::select);
            start(1, "Waits.accept", Waits::accept);
        } else if (args[0].equals("pool")) {
            serve(Integer.parseInt(args[1]));
        } else {
            CountDownLatch never = new CountDownLatch(1);
            start(1, null, () -> never.await(300, java.util.concurrent.TimeUnit.MILLISECONDS));
            start(4, null, () -> repeat(Waits::enter));
            start(4, null, () -> repeat(Waits::acquire));
            start(4, null, () -> repeat(Waits::borrow));
        }
        for (Thread thread : THREADS) thread.join();
        idle.shutdown();
        Meter.report();
    }
}
