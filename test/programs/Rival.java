import java.io.DataInputStream;
import java.io.InputStream;
import java.lang.instrument.ClassDefinition;
import java.nio.charset.StandardCharsets;

/** Redefines and retransforms a class until its input ends, and fails if one of its versions is lost. Its agent is Redefined. */
public class Rival {
    static class Victim {
        static String version() { return "version-A"; }
    }

    public static void main(String[] args) throws Exception {
        InputStream file = Rival.class.getResourceAsStream("Rival$Victim.class");
        byte[] bytes = new byte[file.available()];
        new DataInputStream(file).readFully(bytes);
        int letter = new String(bytes, StandardCharsets.ISO_8859_1).indexOf("version-A") + 8;
        Thread input = new Thread(() -> new java.util.Scanner(System.in).hasNext());
        input.start();
        for (int version = 0; input.isAlive(); version++) {
            bytes[letter] = (byte) ('A' + version % 26);
            Redefined.instrumentation.redefineClasses(new ClassDefinition(Victim.class, bytes));
            Thread.sleep(10);
            if (version % 2 == 0) Redefined.instrumentation.retransformClasses(Victim.class);
            if (Victim.version().charAt(8) != bytes[letter]) {
                System.err.println("version " + version + " was lost");
                System.exit(1);
            }
        }
    }
}
