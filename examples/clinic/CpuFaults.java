import java.io.OutputStream;
import java.text.SimpleDateFormat;
import java.util.ArrayList;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;

/** Services that waste CPU time. */
public class CpuFaults {
    static void busy(Work.Task task) { Work.paced("worker", 1, 0, task); }

    static boolean isBlocked(List<String> blocked, String user) { return blocked.contains(user); }

    public static void linearScan() {
        List<String> blocked = new ArrayList<>();
        for (int i = 0; i < 50_000; i++) blocked.add("user" + i);
        busy(() -> Work.sink = isBlocked(blocked, "user" + Work.random(100_000)));
    }

    static boolean isEmail(String text) { return text.matches("[a-z0-9._-]+@[a-z0-9.-]+\\.(com|org|net|[a-z]{2})"); }

    public static void regexEachCall() { busy(() -> Work.sink = isEmail("a" + Work.random(1000) + "@example.org")); }

    static int quantityOf(String text) {
        try {
            return Integer.parseInt(text);
        } catch (NumberFormatException notANumber) {
            return 0;
        }
    }

    public static void exceptionsAsFlow() { busy(() -> Work.sink = quantityOf("n/a" + Work.random(10))); }

    static void audit(Logger log, int order) { log.info("order " + order + " was looked at"); }

    public static void chattyLog() {
        Logger log = Logger.getLogger("audit");
        log.setUseParentHandlers(false);
        log.addHandler(new StreamHandler(OutputStream.nullOutputStream(), new SimpleFormatter()));
        busy(() -> audit(log, Work.random(1000)));
    }

    static Object property(Object bean, String name) throws Exception {
        for (java.lang.reflect.Method method : bean.getClass().getMethods()) {
            if (method.getName().equals(name)) return method.invoke(bean);
        }
        return null;
    }

    public static void reflectionEachCall() { busy(() -> Work.sink = property(new Date(), "getTime")); }

    static Long total(List<Long> amounts) {
        for (int i = 1; i < amounts.size(); i++) amounts.set(i, amounts.get(i - 1) + 1000 + i);
        return amounts.get(amounts.size() - 1);
    }

    public static void boxing() {
        List<Long> amounts = new ArrayList<>(java.util.Collections.nCopies(10_000, 0L));
        busy(() -> Work.sink = total(amounts));
    }

    static String csv(int rows) {
        String text = "";
        for (int i = 0; i < rows; i++) text += i + ",widget,19.99\n";
        return text;
    }

    public static void stringInLoop() { busy(() -> Work.sink = csv(2000)); }

    static final class Cell {
        final int row, column;

        Cell(int row, int column) {
            this.row = row;
            this.column = column;
        }

        @Override
        public int hashCode() { return row & 3; }

        @Override
        public boolean equals(Object other) {
            return other instanceof Cell && ((Cell) other).row == row && ((Cell) other).column == column;
        }
    }

    static Integer valueAt(Map<Cell, Integer> sheet) { return sheet.get(new Cell(Work.random(80), Work.random(80))); }

    public static void badHash() {
        Map<Cell, Integer> sheet = new HashMap<>();
        for (int i = 0; i < 6400; i++) sheet.put(new Cell(i / 80, i % 80), i);
        busy(() -> Work.sink = valueAt(sheet));
    }

    static String stamp() { return new SimpleDateFormat("yyyy-MM-dd HH:mm:ss").format(new Date()); }

    public static void formatterEachCall() { busy(() -> Work.sink = stamp()); }

    static Object nextJob(Queue<Object> jobs) {
        Object job;
        while ((job = jobs.poll()) == null) Thread.yield();
        return job;
    }

    public static void busyWait() {
        Queue<Object> jobs = new ConcurrentLinkedQueue<>();
        Work.paced("producer", 1, 20, () -> jobs.add("job"));
        busy(() -> Work.sink = nextJob(jobs));
    }
}
