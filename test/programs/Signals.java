import java.io.BufferedReader;
import java.io.InputStreamReader;

/** Meddles with SIGPROF as its argument says, or shows what its children inherit for each line of input. */
public class Signals {
    static native void takeSigprof();
    static native void blockSigprof();
    static native boolean napIsInterrupted();

    static void before() { Meter.burn(300); }

    static void after() {
        long start = System.nanoTime();
        long startCpu = Meter.cpu();
        // A thread that often reads its clock loses its core there, in native code, where it needs no signal.
        while (Meter.cpu() - startCpu < 1_000_000_000L) Meter.spin(20_000_000);
        Meter.add("cpu", Meter.cpu() - startCpu);
        Meter.add("wall", System.nanoTime() - start);
    }

    static void showChild() throws Exception {
        new ProcessBuilder("grep", "-E", "^Sig(Blk|Ign)", "/proc/self/status")
                .redirectOutput(ProcessBuilder.Redirect.INHERIT).start().waitFor();
        System.out.println("done");
    }

    public static void main(String[] args) throws Exception {
        if (args[0].equals("children")) {
            BufferedReader input = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
            while (input.readLine() != null) showChild();
            return;
        }
        System.load(System.getProperty("signals"));
        before();
        if (args[0].equals("take")) takeSigprof(); else blockSigprof();
        after();
        Meter.report();
    }
}
