import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.reflect.Method;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Calls whose number and length it knows. Orders come as for Puppet. */
public class Traced {
    static class Base {
        Base(int i) { if (i % 4 == 0) throw new IllegalStateException(); }
    }

    static int refuse(int i) {
        if (i % 10 == 1) throw new IllegalArgumentException();
        return i;
    }

    /** Of 1,000 calls, 100 throw before super, 250 in it, and 50 after it. */
    static final class Made extends Base {
        Made(int i) {
            super(refuse(i));
            if (i % 20 == 3) throw new IllegalStateException();
        }
    }

    static class Maker {
        Maker(int depth) { if (depth > 0) new Nested(depth - 1); }
    }

    static final class Nested extends Maker {
        Nested(int depth) { super(depth); }
    }

    public static final class Ways {
        static final IntUnaryOperator LAMBDA = i -> i + 1;

        public static long returns(int i, double unused) {
            switch (i % 3) {
                case 0: return 1;
                case 1: return 2;
                default: return 3;
            }
        }
        static void throwsItself(int i) { if (i % 2 == 0) throw new IllegalStateException(); }
        static void calleeThrows(int i) { refuse(i); }
        static void catches(int i) {
            try {
                refuse(i);
            } catch (IllegalArgumentException expected) {
                Meter.sink++;
            }
        }
        synchronized void locked(int i) {
            synchronized (Ways.class) {
                refuse(i);
            }
        }
        static void overflow() { overflow(); }
        static native void absent();
        static String where() { return Arrays.toString(new Throwable().getStackTrace()); }
    }

    static final class Timed {
        static void pause(long micros) { for (long end = System.nanoTime() + micros * 1000; System.nanoTime() < end; ) { } }
        static void varying(long micros) { pause(micros); }
        static void outer() { pause(2000); inner(); }
        static void inner() { pause(6000); }
        static void recurse(int depth) { pause(1000); if (depth > 1) recurse(depth - 1); }
        static void nap() throws InterruptedException { Thread.sleep(20); doze(); }
        static void doze() throws InterruptedException { Thread.sleep(60); }
        static void serve(Socket slow) throws Exception {
            pause(2000);
            if (slow == null) return;
            slow.getOutputStream().write(1);
            slow.getInputStream().read();
        }
    }

    interface Action { void run() throws Exception; }

    static void attempt(Action action) throws Exception {
        try {
            action.run();
        } catch (RuntimeException expected) {
            Meter.sink++;
        }
    }

    static void ends(int thousands) throws Exception {
        for (int n = 0; n < 1000 * thousands; n++) {
            int i = n;
            Meter.sink += Ways.returns(i, 0) + Ways.LAMBDA.applyAsInt(i) + new java.util.BitSet(1).nextClearBit(0);
            attempt(() -> Ways.throwsItself(i));
            attempt(() -> Ways.calleeThrows(i));
            attempt(() -> Ways.catches(i));
            attempt(() -> new Ways().locked(i));
            attempt(() -> new Made(i));
            if (i % 1000 == 0) new Nested(2);
        }
    }

    static long time(Action action) throws Exception {
        long start = System.nanoTime();
        action.run();
        return System.nanoTime() - start;
    }

    static void lengths() throws Exception {
        long[] took = new long[1000];
        for (int i = 0; i < took.length; i++) {
            // Each percentile lies among calls of like length, since a few are held up just outside the method.
            long micros = 500 + i % 100 * 10 + (i % 50 == 7 ? 20_000 : 0);
            long start = System.nanoTime();
            Timed.varying(micros);
            took[i] = System.nanoTime() - start;
        }
        Arrays.sort(took);
        for (int thousandths : new int[] {500, 900, 990, 999, 1000}) Meter.add("p" + thousandths, took[thousandths - 1]);
        for (int i = 0; i < 20; i++) {
            Meter.add("outer", time(Timed::outer));
            Meter.add("recurse", time(() -> Timed.recurse(10)));
        }
    }

    static void virtual(int count) throws Exception {
        Method start = Thread.class.getMethod("startVirtualThread", Runnable.class);
        // Or they can all wait, outside the method, for the first of them to initialize its class.
        Timed.recurse(1);
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            threads.add((Thread) start.invoke(null, (Runnable) () -> {
                try {
                    Meter.add("nap", time(Timed::nap));
                } catch (Exception unexpected) {
                    throw new AssertionError(unexpected);
                }
            }));
        }
        for (Thread thread : threads) thread.join();
    }

    /** One request in 200 waits 80 ms for a socket. */
    static void serve(int requests) throws Exception {
        try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Socket client = new Socket(listener.getInetAddress(), listener.getLocalPort());
                Socket backend = listener.accept()) {
            Puppet.daemon(() -> {
                try {
                    for (int i = 0; i < requests && backend.getInputStream().read() >= 0; i++) {
                        Thread.sleep(80);
                        backend.getOutputStream().write(1);
                    }
                } catch (Exception closed) {
                    Meter.sink++;
                }
            }).start();
            for (int i = 0; i < requests; i++) Timed.serve(i % 200 == 100 ? client : null);
        }
    }

    static void obey(String order) throws Exception {
        String[] words = order.split(" ");
        int number = words.length > 1 ? Integer.parseInt(words[1]) : 0;
        switch (words[0]) {
            case "ends": ends(number); break;
            case "race": IntStream.range(0, number * 1_000_000).parallel().forEach(i -> Ways.returns(i, 0)); break;
            case "lengths": lengths(); break;
            case "virtual": virtual(number); break;
            case "serve": serve(number); break;
            case "outer": Timed.outer(); break;
            case "overflow":
                for (int i = 0; i < 3; i++) {
                    try {
                        Ways.overflow();
                    } catch (StackOverflowError expected) {
                        System.out.println("overflowed in " + expected.getStackTrace()[0].getMethodName());
                    }
                }
                break;
            case "nap": Timed.nap(); Thread.sleep(80); break;
            case "where": System.out.println("at " + Ways.where()); break;
            case "stranger":
                URL jar = Traced.class.getProtectionDomain().getCodeSource().getLocation();
                try (URLClassLoader loader = new URLClassLoader(new URL[] {jar}, null)) {
                    loader.loadClass("Traced$Ways").getMethod("returns", int.class, double.class).invoke(null, 1, 1);
                }
                break;
            default: throw new IllegalArgumentException(order);
        }
        System.out.println("done");
    }

    public static void main(String[] args) throws Exception {
        for (String order : args) obey(order);
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        for (String order; (order = in.readLine()) != null; ) obey(order);
        Meter.report();
    }
}
