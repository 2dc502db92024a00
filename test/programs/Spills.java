import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.Deflater;

/** Leaks native memory in several ways, beside code that frees what it takes. */
public class Spills {
    static final List<Object> HELD = new ArrayList<>();

    static native void spill(int bytes);
    static native void spillWithNew(int bytes);
    static native void spillOnOwnThread(int bytes, int times);
    static native void mapAndTrim(int bytes);
    static native void tidy(int bytes);
    static native long mallocBytes();
    static native int hookedSlots();

    static void forgetToEnd() { HELD.add(new Deflater()); }
    static void compressTidily() { new Deflater().end(); }
    static void keepBuffer() { HELD.add(ByteBuffer.allocateDirect(100_000)); }

    public static void main(String[] args) throws Exception {
        System.load(args[1]);
        if (args[0].equals("slots")) {
            for (int i = 0; i < 3; i++) Crew.awaitOrder("hooked " + hookedSlots() + ".");
            return;
        }
        compressTidily();
        long before = mallocBytes();
        for (int i = 0; i < 100; i++) forgetToEnd();
        long eachDeflater = (mallocBytes() - before) / 100;
        for (int i = 0; i < 1000; i++) {
            if (i >= 100) forgetToEnd();
            compressTidily();
            keepBuffer();
            for (int j = 0; j < 100; j++) spill(1000);
            spillWithNew(100_000);
            mapAndTrim(1 << 20);
            tidy(300_000);
            Thread.sleep(1);
        }
        spillOnOwnThread(100_000, 1000);
        Thread.sleep(300);
        Meter.add("Spills.forgetToEnd", 1000 * eachDeflater);
        for (String name : new String[] {"Spills.keepBuffer", "Spills.spill", "Spills.spillWithNew", "SpillAlone"}) Meter.add(name, 100_000_000);
        Meter.add("Spills.mapAndTrim", 1000 * (1L << 18));
        Meter.report();
    }
}
