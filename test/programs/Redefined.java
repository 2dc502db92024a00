import java.io.DataInputStream;
import java.io.InputStream;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.nio.charset.StandardCharsets;

/** Keeps redefining a class, whose methods run on meanwhile. It is its own Java agent. */
public class Redefined {
    static Instrumentation instrumentation;

    static class Victim {
        static int step(int x) { return x * 31 + "version-A".length(); }

        static void loop(int steps) {
            int x = "version-A".length();
            for (int i = 0; i < steps; i++) x = step(x);
        }
    }

    public static void premain(String options, Instrumentation given) { instrumentation = given; }

    public static void main(String[] args) throws Exception {
        InputStream file = Redefined.class.getResourceAsStream("Redefined$Victim.class");
        byte[] bytes = new byte[file.available()];
        new DataInputStream(file).readFully(bytes);
        int letter = new String(bytes, StandardCharsets.ISO_8859_1).indexOf("version-A") + 8;
        Thread worker = new Thread(() -> {
            for (long end = Meter.cpu() + 700_000_000L; Meter.cpu() < end; ) Victim.loop(200_000);
        });
        worker.start();
        for (int version = 0; worker.isAlive(); version++) {
            bytes[letter] = (byte) ('A' + version % 26);
            instrumentation.redefineClasses(new ClassDefinition(Victim.class, bytes));
            Thread.sleep(2);
        }
    }
}
