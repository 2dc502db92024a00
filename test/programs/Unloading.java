import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;

/** Runs a class in one throwaway loader after another, and counts the loaders that stay alive. */
public class Unloading {
    public static class Guest implements Runnable {
        static volatile Object kept;

        @Override public void run() {
            for (int i = 0; i < 20_000; i++) kept = new int[i & 15]; // line 13
        }
    }

    static WeakReference<ClassLoader> host(URL[] path) throws Exception {
        try (URLClassLoader loader = new URLClassLoader(path, null)) {
            ((Runnable) loader.loadClass("Unloading$Guest").getConstructor().newInstance()).run();
            return new WeakReference<>(loader);
        }
    }

    public static void main(String[] args) throws Exception {
        URL[] path = {Unloading.class.getProtectionDomain().getCodeSource().getLocation()};
        List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
        for (int round = 1; round <= 600; round++) {
            loaders.add(host(path));
            if (round % 50 == 0) System.gc();
        }
        System.gc();
        Meter.add("alive", loaders.stream().filter(loader -> loader.get() != null).count());
        Meter.report();
    }
}
