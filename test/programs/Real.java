import java.io.File;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import javax.tools.ToolProvider;

/** Runs a real program, "h2" or "javac", for SECONDS of this thread's CPU time. */
public class Real {
    static void h2(long end) throws Exception {
        try (Connection db = DriverManager.getConnection("jdbc:h2:mem:"); Statement sql = db.createStatement()) {
            sql.execute("create table sale(id int primary key, shop varchar(9), cents int)");
            for (int i = 0; Meter.cpu() < end; i++) {
                sql.execute("merge into sale values(" + i % 500 + ", 'shop" + i % 17 + "', " + i + ")");
                try (ResultSet rows = sql.executeQuery(
                        "select shop, avg(cents) from sale where id > " + i % 400 + " group by shop order by 2")) {
                    while (rows.next()) Meter.sink = rows.getLong(2);
                }
            }
        }
    }

    static void javac(long end) throws Exception {
        File source = new File("Many.java");
        try (PrintWriter out = new PrintWriter(source)) {
            out.println("import java.util.*; class Many {");
            for (int i = 0; i < 30; i++) {
                out.println("<T> long m" + i + "(Map<T, Set<String>> all) { return all.values().stream()"
                        + ".flatMap(Set::stream).filter(s -> s.endsWith(\"" + i + "\")).count(); }");
            }
            out.println("}");
        }
        while (Meter.cpu() < end) ToolProvider.getSystemJavaCompiler().run(null, null, null, source.getPath());
    }

    public static void main(String[] args) throws Exception {
        long end = Meter.cpu() + (long) (Double.parseDouble(args[1]) * 1e9);
        if (args[0].equals("h2")) h2(end);
        else javac(end);
    }
}
