import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;

/** Makes classes, as frameworks do. Each argument is an order, followed by its numbers. */
public class Generated {
    static class Loader extends ClassLoader {
        Runnable make(String name, int methods) throws Exception {
            byte[] code = classFile(name, methods);
            return (Runnable) defineClass(name, code, 0, code.length).getConstructor().newInstance();
        }
    }

    static final List<Object> KEPT = new ArrayList<>();
    static volatile Object garbage;

    /** What the run method of each generated class calls. */
    public static void work() {
        Meter.burn(2);
        for (int i = 0; i < 64; i++) garbage = new byte[16 << 10];
    }

    /** A Runnable with so many more methods, which do nothing. */
    static byte[] classFile(String name, int methods) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeInt(0xcafebabe);
        shorts(out, 0, 49, 18 + methods);
        String[] texts = {name, "java/lang/Object", "java/lang/Runnable", "Generated", "<init>", "work", "run", "()V", "Code"};
        for (String text : texts) constant(out, 1).writeUTF(text);
        for (int text = 1; text <= 4; text++) shorts(constant(out, 7), text); // classes 10 to 13
        shorts(constant(out, 12), 5, 8);
        shorts(constant(out, 12), 6, 8);
        shorts(constant(out, 10), 11, 14); // 16 is Object.<init>
        shorts(constant(out, 10), 13, 15); // 17 is Generated.work
        for (int i = 0; i < methods; i++) constant(out, 1).writeUTF("idle" + i);
        shorts(out, 0x21, 10, 11, 1, 12, 0, 2 + methods);
        method(out, 5, 0x2a, 0xb7, 0, 16, 0xb1);
        method(out, 7, 0xb8, 0, 17, 0xb1);
        for (int i = 0; i < methods; i++) method(out, 18 + i, 0xb1);
        shorts(out, 0);
        return bytes.toByteArray();
    }

    static DataOutputStream constant(DataOutputStream out, int tag) throws IOException {
        out.write(tag);
        return out;
    }

    static void shorts(DataOutputStream out, int... values) throws IOException {
        for (int value : values) out.writeShort(value);
    }

    static void method(DataOutputStream out, int name, int... code) throws IOException {
        shorts(out, 1, name, 8, 1, 9, 0, 12 + code.length, 1, 1, 0, code.length);
        for (int instruction : code) out.write(instruction);
        shorts(out, 0, 0);
    }

    static void inOneLoader(int classes, int methods) throws Exception {
        Loader loader = new Loader();
        for (int i = 0; i < classes; i++) KEPT.add(loader.make("Kept" + i, methods));
    }

    static void throwAway(int classes, int methods) throws Exception {
        for (int i = 1; i <= classes; i++) {
            new Loader().make("Unused", methods);
            if (i % 200 == 0) System.gc();
        }
    }

    static void runRed() throws Exception { new Loader().make("Red", 0).run(); }

    static void runTan() throws Exception { new Loader().make("Tan", 0).run(); }

    /** Each class is gone at once, and the next is likely to get its addresses. */
    static void runBriefly(int rounds) throws Exception {
        for (int i = 0; i < rounds; i++) {
            runRed();
            System.gc();
            runTan();
            System.gc();
        }
    }

    static long youngCollections() { return ManagementFactory.getGarbageCollectorMXBeans().get(0).getCollectionCount(); }

    /** Throws so many classes away, and loads others all through the one concurrent cycle that follows. */
    static void collectWhileLoading(int classes) throws Exception {
        Object[] slowToMark = null;
        for (int i = 0; i < 4_000_000; i++) slowToMark = new Object[] {slowToMark};
        KEPT.add(slowToMark);
        for (int i = 0; i < classes; i++) new Loader().make("Unused", 0);
        // A cycle takes whatever is young for alive.
        for (long young = youngCollections(); youngCollections() == young; ) garbage = new byte[16 << 10];
        Thread collector = new Thread(System::gc);
        collector.start();
        Loader loader = new Loader();
        for (int i = 0; collector.isAlive(); i++) loader.make("Kept" + i, 0);
        Meter.add("unloaded", ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount());
    }

    public static void main(String[] args) throws Exception {
        for (String order : args) {
            String[] words = order.split(" ");
            int count = Integer.parseInt(words[1]);
            long start = Meter.cpu();
            switch (words[0]) {
                case "keep": inOneLoader(count, Integer.parseInt(words[2])); break;
                case "throw-away": throwAway(count, Integer.parseInt(words[2])); break;
                case "run-last": for (int i = 0; i < count; i++) ((Runnable) KEPT.get(KEPT.size() - 1)).run(); break;
                case "run-briefly": runBriefly(count); break;
                case "collect": collectWhileLoading(count); break;
                default: throw new IllegalArgumentException(order);
            }
            Meter.add(words[0], Meter.cpu() - start);
        }
        Meter.report();
    }
}
