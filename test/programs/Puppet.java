import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Carries out the orders in its arguments, then those on its input, and says "done" after each. */
public class Puppet {
    static final List<Object> HELD = new ArrayList<>();
    static final ExecutorService WORKER = Executors.newSingleThreadExecutor(Puppet::daemon);
    static volatile Object kept;

    static long first(int millis) { return Meter.burn(millis); }
    static long second(int millis) { return Meter.burn(millis); }
    static long descend(int depth) { return depth == 1 ? Meter.burn(200) : descend(depth - 1); }
    static void allocate(int megabytes) { for (int i = 0; i < megabytes << 10; i++) kept = new byte[1008]; }

    static void hoard() { HELD.add(new byte[1008]); }

    static Thread daemon(Runnable task) {
        Thread thread = new Thread(task, "worker");
        thread.setDaemon(true);
        return thread;
    }

    static void oddlyNamed() throws InterruptedException {
        Thread thread = new Thread(() -> {
            Thread.currentThread().setName("a;b\nc\u001b[31m \0 é😀\ud800 12");
            first(100);
        });
        thread.start();
        thread.join();
    }

    static void crowd(int size) throws InterruptedException {
        CountDownLatch finished = new CountDownLatch(size);
        for (int i = 0; i < size; i++) {
            daemon(() -> {
                Meter.add("Puppet.second", second(20));
                finished.countDown();
                for (; ; ) java.util.concurrent.locks.LockSupport.park();
            }).start();
        }
        finished.await();
    }

    static void useUpDescriptors() {
        try {
            for (int i = 0; i < 10_000; i++) HELD.add(new FileInputStream("/dev/null"));
        } catch (IOException expected) {
            kept = expected;
        }
    }

    static void obey(String order) throws Exception {
        String[] words = order.split(" ");
        int number = words.length > 1 ? Integer.parseInt(words[1]) : 0;
        switch (words[0]) {
            case "first": Meter.add("Puppet.first", first(number)); break;
            case "second": Meter.add("Puppet.second", second(number)); break;
            case "worker": Meter.add("Puppet.second", WORKER.submit(() -> second(number)).get()); break;
            case "descend": descend(number); break;
            case "allocate": allocate(number); break;
            case "hoard": for (int i = 0; i < number << 10; i++) hoard(); break;
            case "sleep": Thread.sleep(number); break;
            case "collect": for (int i = 0; i < number; i++) System.gc(); break;
            case "odd-name": oddlyNamed(); break;
            case "crowd": crowd(number); break;
            case "use-up-descriptors": useUpDescriptors(); break;
            case "count-threads": Meter.add("threads", Thread.activeCount()); break;
            case "leak": for (; ; ) kept = new Object[] {kept};
            case "exit": System.exit(number); break;
            case "halt": Runtime.getRuntime().halt(number); break;
            default: throw new IllegalArgumentException(order);
        }
        System.out.println("done");
    }

    public static void main(String[] args) throws Exception {
        Meter.cpu();  // or the first order would pay for loading the meters
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        for (String order : args) obey(order);
        for (String order; (order = input.readLine()) != null; ) obey(order);
        Meter.report();
    }
}
