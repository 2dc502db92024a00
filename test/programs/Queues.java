import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** Threads of either kind that sleep, queue for locks, pin their carriers or deadlock. */
public class Queues {
    static final class Ledger {}

    static final class Stock {}

    static final Ledger LEDGER = new Ledger();
    static final Stock STOCK = new Stock();
    static final ReentrantLock LOCK = new ReentrantLock();
    static final ReentrantLock OTHER = new ReentrantLock();
    static volatile long heldSince;

    static void shortNap() { Crew.nap(10); }
    static void longNap() { Crew.nap(30); }

    static void request() throws Exception {
        Crew.time("Queues.shortNap", Queues::shortNap);
        Crew.time("Queues.longNap", Queues::longNap);
    }

    static void awaitLock() {
        long start = System.nanoTime();
        LOCK.lock();
        Meter.add("Queues.awaitLock", System.nanoTime() - start);
    }

    static void awaitMonitor(Crew.Task inside) throws Exception {
        long start = System.nanoTime();
        synchronized (LEDGER) {
            Meter.add("Queues.awaitMonitor", System.nanoTime() - start);
            inside.run();
        }
    }

    static void flush() { Crew.nap(24); }

    static void compute() {
        for (long end = System.nanoTime() + 8_000_000; System.nanoTime() < end; ) Meter.spin(2000);
    }

    static void hold() throws Exception {
        Crew.time("Queues.flush", Queues::flush);
        Crew.time("Queues.compute", Queues::compute);
    }

    static void underLock() throws Exception {
        awaitLock();
        try {
            hold();
        } finally {
            LOCK.unlock();
        }
        Crew.nap(1);
    }

    static void outside() { Meter.spin(3000); }
    static void inside() { Meter.spin(3000); }

    static void brief() {
        outside();
        synchronized (LEDGER) { inside(); }
    }

    static void inMonitor() throws Exception {
        synchronized (STOCK) { Crew.time("Queues.inMonitor", () -> Crew.nap(60)); }
    }

    static final class Slow {
        static { Crew.nap(0); LockSupport.parkNanos(900_000_000); }

        static void touch() {}
    }

    static void inInitializer() throws Exception { Crew.time("Queues.inInitializer", () -> Slow.touch()); }

    static void transfer(CountDownLatch both) throws Exception {
        synchronized (LEDGER) {
            both.countDown();
            both.await();
            LOCK.lock();
        }
    }

    static void refund(CountDownLatch both) throws Exception {
        LOCK.lock();
        both.countDown();
        both.await();
        synchronized (LEDGER) { both.countDown(); }
    }

    static void cross(ReentrantLock first, ReentrantLock second, CountDownLatch both, boolean givesUp) throws Exception {
        first.lock();
        both.countDown();
        both.await();
        if (givesUp) second.tryLock(1, TimeUnit.MINUTES);
        else second.lock();
    }

    static void forGood() { LockSupport.park(); }
    static void endless() { OTHER.lock(); }

    /** One wait of each kind of lock ends after the order, and another never does. */
    static void older(Crew crew) throws Exception {
        OTHER.lock();
        LOCK.lock();
        crew.once("endless", Queues::endless);
        crew.once("parked", () -> LOCK.lock());
        synchronized (LEDGER) {
            crew.once("blocked", () -> awaitMonitor(() -> {}));
            Thread.sleep(200);
            Crew.awaitOrder("waiting");
        }
        LOCK.unlock();
        Crew.awaitOrder("released");
    }

    public static void main(String[] args) throws Exception {
        Crew crew = new Crew(args[1]);
        CountDownLatch both = new CountDownLatch(2);
        switch (args[0]) {
            case "naps": crew.repeat("handler", 300, Queues::request); break;
            case "lock": crew.repeat("clerk", 5, Queues::underLock); break;
            case "monitor": crew.repeat("clerk", 5, () -> { awaitMonitor(Queues::hold); Crew.nap(1); }); break;
            case "brief": crew.repeat("clerk", 4, Queues::brief); break;
            case "pinned":
                crew.repeat("pinner", 1, Queues::inMonitor);
                crew.once("loader", Queues::inInitializer);
                crew.repeat("free", 5, Queues::longNap);
                break;
            case "deadlock":
                crew.once("payer", () -> transfer(both));
                crew.once("refunder", () -> refund(both));
                break;
            case "crossed":
            case "timed":
                crew.once("left", () -> cross(LOCK, OTHER, both, args[0].equals("timed")));
                crew.once("right", () -> cross(OTHER, LOCK, both, false));
                break;
            case "crowd":
                for (int i = Integer.parseInt(args[2]); i > 0; i--) crew.once("", Queues::forGood);
                Crew.awaitOrder("waiting");
                return;
            case "older": older(crew); return;
            default:
                ExecutorService busy = Executors.newFixedThreadPool(3);
                ExecutorService calm = Executors.newFixedThreadPool(2);
                for (int i = 0; i < 3; i++) busy.submit(() -> { for (; ; ) longNap(); });
                for (int i = 0; i < 2; i++) calm.submit(Queues::shortNap);
                crew.finishAfter(1500);
                System.exit(0);
        }
        crew.finishAfter(Long.parseLong(args[2]));
    }
}
