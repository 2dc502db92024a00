import java.io.FileInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.concurrent.locks.LockSupport;

/** Gives the kernel the work that its argument names, and notes the kernel's own counts for this thread. */
public class Kernel {
    interface Work { void run() throws IOException; }

    static long pageFaults() throws IOException {
        String stat = new String(Files.readAllBytes(Paths.get("/proc/thread-self/stat")));
        String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ");
        return Long.parseLong(fields[7]) + Long.parseLong(fields[9]);
    }

    static long switches() throws IOException {
        return Files.readAllLines(Paths.get("/proc/thread-self/status")).stream()
                .filter(line -> line.contains("ctxt_switches")).mapToLong(line -> Long.parseLong(line.split("\\s+")[1])).sum();
    }

    // Each write to a private mapping copies one page.
    static void touch(int pages) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile("pages", "rw")) {
            file.setLength(pages << 12);
            ByteBuffer memory = file.getChannel().map(FileChannel.MapMode.PRIVATE, 0, pages << 12);
            for (int page = 0; page < pages; page++) memory.put(page << 12, (byte) 1);
        }
    }

    static void nap(int times) { for (int i = 0; i < times; i++) LockSupport.parkNanos(20_000); }

    static void touchMany() throws IOException { touch(15_000); }
    static void touchFew() throws IOException { touch(5_000); }
    static void napOften() { nap(6_000); }
    static void napSeldom() { nap(2_000); }

    static void readZeros() throws IOException {
        try (FileChannel zeros = new FileInputStream("/dev/zero").getChannel()) {
            ByteBuffer buffer = ByteBuffer.allocateDirect(1 << 20);
            for (long end = Meter.cpu() + 500_000_000; Meter.cpu() < end; ((java.nio.Buffer) buffer).rewind()) zeros.read(buffer);
        }
    }

    static void count(String name, boolean isOfFaults, Work work) throws IOException {
        long before = isOfFaults ? pageFaults() : switches();
        work.run();
        Meter.add("Kernel." + name, (isOfFaults ? pageFaults() : switches()) - before);
    }

    public static void main(String[] args) throws IOException {
        if (args[0].equals("page-faults")) {
            count("touchMany", true, Kernel::touchMany);
            count("touchFew", true, Kernel::touchFew);
        } else if (args[0].equals("context-switches")) {
            count("napOften", false, Kernel::napOften);
            count("napSeldom", false, Kernel::napSeldom);
        } else {
            readZeros();
            Meter.burn(500);
        }
        Meter.report();
    }
}
