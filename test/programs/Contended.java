import java.util.concurrent.atomic.AtomicInteger;

/** Threads meet at synchronized methods and blocks, until the JIT has compiled and inlined those. */
public class Contended {
    static final Object LOCK = new Object();
    static final AtomicInteger ROUNDS = new AtomicInteger();

    static void hold(int round) {
        if (round % 100 == 0) java.util.concurrent.locks.LockSupport.parkNanos(1000);
    }

    static synchronized void method(int round) { hold(round); }

    static void block(int round) {
        synchronized (LOCK) {
            hold(round);
        }
    }

    public static void main(String[] args) throws Exception {
        Thread[] threads = new Thread[4];
        for (int i = 0; i < threads.length; i++) {
            threads[i] = new Thread(() -> {
                for (int round; (round = ROUNDS.incrementAndGet()) < 200_000; ) {
                    method(round);
                    block(round);
                }
            });
            threads[i].start();
        }
        for (Thread thread : threads) thread.join();
    }
}
