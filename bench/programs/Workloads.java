import java.io.File;
import java.io.InputStream;
import java.io.PrintWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.URL;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import javax.tools.ToolProvider;

/** What Work can repeat. */
final class Workloads {
    static volatile long sink;
    static volatile Object kept;

    static Work.Round named(String name, int size) throws Exception {
        switch (name) {
            case "h2": return h2();
            case "warm-h2": return resting(h2(), 300);
            case "javac": return javac();
            case "shop": return shop();
            case "storm": return Workloads::startAndJoin;
            case "deep": return () -> descend(size);
            case "threads": return threads(size);
            case "classes": return classes(size);
            case "stacks": return stacks(size);
            default: throw new IllegalArgumentException(name);
        }
    }

    static Work.Round resting(Work.Round before, int rounds) throws Exception {
        for (int i = 0; i < rounds; i++) before.run();
        return () -> Thread.sleep(100);
    }

    static Work.Round h2() throws Exception {
        Connection db = DriverManager.getConnection("jdbc:h2:mem:");
        db.createStatement().execute("create table stock(id int primary key, depot int, part varchar(20), count int)");
        db.createStatement().execute("create index on stock(depot)");
        PreparedStatement write = db.prepareStatement("merge into stock values(?, ?, ?, ?)");
        PreparedStatement read = db.prepareStatement("select part, sum(count) from stock where depot < ? group by part order by 2");
        Random random = new Random(1);
        return () -> {
            for (int i = 0; i < 100; i++) {
                write.setInt(1, random.nextInt(5000));
                write.setInt(2, random.nextInt(100));
                write.setString(3, "part " + random.nextInt(300));
                write.setInt(4, random.nextInt(1000));
                write.execute();
            }
            read.setInt(1, 20);
            try (ResultSet rows = read.executeQuery()) {
                while (rows.next()) sink = rows.getLong(2);
            }
        };
    }

    static Work.Round javac() throws Exception {
        File source = new File("Many.java");
        try (PrintWriter out = new PrintWriter(source, "UTF-8")) {
            out.println("import java.util.*; class Many {");
            for (int i = 0; i < 30; i++) {
                out.println("<T> long m" + i + "(Map<T, Set<String>> all) { return all.values().stream()"
                        + ".flatMap(Set::stream).filter(s -> s.endsWith(\"" + i + "\")).count(); }");
            }
            out.println("}");
        }
        return () -> ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", source.getPath());
    }

    static Work.Round shop() throws Exception {
        int port;
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = probe.getLocalPort();
        }
        Work.repeat("shop", () -> Shop.main(new String[] {String.valueOf(port)}));
        Thread.sleep(3000);
        URL page = URI.create("http://127.0.0.1:" + port + "/").toURL();
        return () -> {
            try (InputStream reply = page.openStream()) {
                sink = reply.readAllBytes().length;
            }
        };
    }

    static void startAndJoin() throws Exception {
        Thread thread = new Thread(() -> sink++);
        thread.start();
        thread.join();
    }

    static long descend(int depth) {
        if (depth > 0) return descend(depth - 1) + 1;
        long x = sink;
        for (int i = 0; i < 200_000; i++) x = x * 31 + (x >>> 7);
        return sink = x;
    }

    static Work.Round threads(int count) throws Exception {
        for (int i = 0; i < count; i++) Work.repeat("idle " + i, LockSupport::park);
        return resting(null, 0);
    }

    static class Loader extends ClassLoader {
        Class<?> define(byte[] code) { return defineClass(null, code, 0, code.length); }
    }

    static Work.Round classes(int count) throws Exception {
        byte[] code;
        try (InputStream input = Workloads.class.getResourceAsStream("Hello.class")) {
            code = input.readAllBytes();
        }
        List<Object> all = new ArrayList<>();
        for (int i = 0; i < count; i++) all.add(new Loader().define(code).getConstructor().newInstance());
        kept = all;
        return resting(null, 0);
    }

    // Each digit of the path picks a line.
    static void follow(int path, int digits) {
        if (digits == 0) kept = new int[0];
        else if (path % 4 == 0) follow(path / 4, digits - 1);
        else if (path % 4 == 1) follow(path / 4, digits - 1);
        else if (path % 4 == 2) follow(path / 4, digits - 1);
        else follow(path / 4, digits - 1);
    }

    static Work.Round stacks(int count) throws Exception {
        Thread thread = new Thread(() -> { for (int path = 0; path < count; path++) follow(Integer.reverse(path) >>> 12, 10); }, "stacks");
        thread.start();
        thread.join();
        return resting(null, 0);
    }
}
