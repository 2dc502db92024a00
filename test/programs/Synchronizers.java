import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.locks.AbstractQueuedLongSynchronizer;
import java.util.concurrent.locks.AbstractQueuedSynchronizer;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.concurrent.locks.StampedLock;

/**
 * Waits once on each kind of synchronizer, and gives the truth for those that are locks. With `held`, one thread
 * instead waits for a monitor until a line comes.
 */
public class Synchronizers {
    interface Job { void run() throws Exception; }

    /** A library's own future. */
    static class Answer extends AbstractQueuedLongSynchronizer {
        private static final long serialVersionUID = 1;
        @Override protected long tryAcquireShared(long unused) { return getState() == 0 ? -1 : 1; }
        @Override protected boolean tryReleaseShared(long unused) { setState(1); return true; }
    }

    /** A library's own lock, for one writer or many readers. */
    static class Door extends AbstractQueuedSynchronizer {
        private static final long serialVersionUID = 1;
        @Override protected boolean tryAcquire(int unused) { return compareAndSetState(0, 1); }
        @Override protected boolean tryRelease(int unused) { setState(0); return true; }
        @Override protected int tryAcquireShared(int unused) { return getState() == 0 ? 1 : -1; }
        void lock() { acquireShared(1); }
    }

    static class Stamps extends StampedLock {
        private static final long serialVersionUID = 1;
    }

    /** Only ever a monitor. */
    static class GuardLock {}

    static void permit(Semaphore permits) throws Exception { permits.acquire(); }
    static void read(ReentrantReadWriteLock lock) { lock.readLock().lock(); }
    static void stamp(Stamps stamps) { stamps.readLock(); }
    static void ownExclusive(Door door) { door.acquire(1); }
    static void ownShared(Door door) { door.lock(); }
    static void monitor(Object guard) { synchronized (guard) { Meter.sink++; } }

    /** Returns once it has waited for a while. */
    static Thread waiter(String lockMethod, Job job) throws InterruptedException {
        Thread thread = new Thread(() -> {
            long start = System.nanoTime();
            try {
                job.run();
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
            if (lockMethod != null) Meter.add("Synchronizers." + lockMethod, System.nanoTime() - start);
        });
        thread.start();
        while (thread.getState() == Thread.State.RUNNABLE) Thread.sleep(1);
        return thread;
    }

    static void waitOnAll() throws Exception {
        Semaphore permits = new Semaphore(0);
        ReentrantReadWriteLock pages = new ReentrantReadWriteLock();
        Stamps stamps = new Stamps();
        Door writers = new Door();
        Door readers = new Door();
        Object guard = new GuardLock();
        Answer answer = new Answer();
        CountDownLatch latch = new CountDownLatch(1);
        CompletableFuture<Object> future = new CompletableFuture<>();
        SynchronousQueue<Object> queue = new SynchronousQueue<>();
        Object signal = new Object();
        pages.writeLock().lock();
        long stamp = stamps.writeLock();
        writers.acquire(1);
        readers.acquire(1);
        Thread[] threads;
        synchronized (guard) {
            threads = new Thread[] {
                waiter("permit", () -> permit(permits)),
                waiter("read", () -> read(pages)),
                waiter("stamp", () -> stamp(stamps)),
                waiter("ownExclusive", () -> ownExclusive(writers)),
                waiter("ownShared", () -> ownShared(readers)),
                waiter("monitor", () -> monitor(guard)),
                waiter(null, () -> answer.acquireShared(0)),
                waiter(null, latch::await),
                waiter(null, future::get),
                waiter(null, queue::take),
                waiter(null, () -> { synchronized (signal) { signal.wait(); } }),
            };
            Thread.sleep(600);
        }
        permits.release();
        pages.writeLock().unlock();
        stamps.unlockWrite(stamp);
        writers.release(1);
        readers.release(1);
        answer.releaseShared(0);
        latch.countDown();
        future.complete(signal);
        queue.put(signal);
        synchronized (signal) { signal.notifyAll(); }
        for (Thread thread : threads) thread.join();
    }

    static void hold() throws Exception {
        Object guard = new GuardLock();
        Thread thread;
        synchronized (guard) {
            thread = waiter("monitor", () -> monitor(guard));
            Thread.sleep(500);
            System.out.println("held");
            Meter.sink += System.in.read();
        }
        thread.join();
    }

    public static void main(String[] args) throws Exception {
        Meter.cpu();
        if (args.length > 0) hold(); else waitOnAll();
        Meter.report();
    }
}
