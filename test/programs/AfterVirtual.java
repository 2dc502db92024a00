import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * One virtual thread sleeps, and then an ordinary pool works. The pool's classes are first used while that thread is
 * being unmounted, when JDK 21 to 23 tell agents of nothing.
 */
public class AfterVirtual {
    static volatile Object garbage;

    static void nap() {
        try {
            Thread.sleep(10);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    static void work() {
        Meter.burn(150);
        for (int i = 0; i < 2000; i++) garbage = new byte[16 << 10];
    }

    public static void main(String[] args) throws Exception {
        nap();
        Runnable nap = AfterVirtual::nap;
        ((Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, nap)).join();
        ExecutorService pool = Executors.newFixedThreadPool(1);
        pool.submit(AfterVirtual::work).get();
        pool.shutdown();
    }
}
