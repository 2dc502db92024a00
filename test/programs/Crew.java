import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;

/** Starts platform or virtual threads that repeat a task for a while, and times parts of it. */
final class Crew {
    interface Task { void run() throws Exception; }

    private static final BufferedReader INPUT = new BufferedReader(new InputStreamReader(System.in));

    private final ThreadFactory factory;
    private final List<Thread> threads = new ArrayList<>();
    private volatile boolean isOver;

    Crew(String kind) throws ReflectiveOperationException {
        factory = !kind.equals("virtual") ? Thread::new : (ThreadFactory) Class.forName("java.lang.Thread$Builder")
                .getMethod("factory").invoke(Thread.class.getMethod("ofVirtual").invoke(null));
    }

    /** It is not waited for. */
    Thread once(String name, Task task) {
        Thread thread = factory.newThread(() -> {
            try {
                task.run();
            } catch (Exception e) {
                e.printStackTrace();
                Runtime.getRuntime().halt(1);
            }
        });
        thread.setName(name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    void repeat(String name, int count, Task task) {
        for (int i = 0; i < count; i++) threads.add(once(name + "-" + i, () -> { while (!isOver) task.run(); }));
    }

    void finishAfter(long millis) throws InterruptedException {
        Thread.sleep(millis);
        isOver = true;
        for (Thread thread : threads) thread.join();
        Meter.report();
    }

    static void time(String name, Task task) throws Exception {
        long start = System.nanoTime();
        task.run();
        Meter.add(name, System.nanoTime() - start);
    }

    /** Without Thread.sleep's rounding, and not in step with any clock. */
    static void nap(double millis) {
        LockSupport.parkNanos((long) (millis * 1e6 * (0.5 + java.util.concurrent.ThreadLocalRandom.current().nextDouble())));
    }

    static void awaitOrder(String announcement) throws IOException {
        System.out.println(announcement);
        INPUT.readLine();
    }
}
