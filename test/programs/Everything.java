import java.io.File;
import java.io.PrintWriter;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** Has the JVM verify every class of some libraries, or prints what javac and H2 make of a task. */
public class Everything {
    static final boolean IS_8 = System.getProperty("java.version").startsWith("1.8");

    /** Gives its classes at most that version, so that an older JVM, or its older verifier, takes them. */
    static final class Capping extends ClassLoader {
        final Map<String, byte[]> files;
        final int version;

        Capping(Map<String, byte[]> files, int version) {
            super(null);
            this.files = files;
            this.version = version;
        }

        @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
            byte[] file = files.get(name);
            if (file == null) return Class.forName(name, false, ToolProvider.class.getClassLoader());
            file = file.clone();
            file[7] = (byte) Math.min(file[7], version);
            return defineClass(name, file, 0, file.length);
        }
    }

    static Map<String, byte[]> classesUnder(Path root) throws Exception {
        Map<String, byte[]> files = new TreeMap<>();
        try (Stream<Path> paths = Files.walk(root)) {
            for (Path path : (Iterable<Path>) paths::iterator) {
                String name = root.relativize(path).toString();
                if (name.endsWith(".class") && !name.contains("-")) {
                    files.put(name.substring(0, name.length() - 6).replace('/', '.'), Files.readAllBytes(path));
                }
            }
        }
        return files;
    }

    static Map<String, byte[]> classesIn(String... jars) throws Exception {
        Map<String, byte[]> files = new TreeMap<>();
        for (String jar : jars) {
            try (FileSystem zip = FileSystems.newFileSystem(Paths.get(jar), (ClassLoader) null)) {
                files.putAll(classesUnder(zip.getPath("/")));
            }
        }
        return files;
    }

    static void verify(String title, Map<String, byte[]> files, ClassLoader loader) {
        Meter.add("unverifiable", 0);
        for (String name : files.keySet()) {
            try {
                Class.forName(name, false, loader).getDeclaredConstructors();  // which links it
                Meter.add(title, 1);
            } catch (VerifyError error) {
                System.err.println(name + ": " + error);
                Meter.add("unverifiable", 1);
            } catch (LinkageError | ClassNotFoundException needsAnotherLibrary) {
                Meter.add("unloadable", 1);
            }
        }
    }

    static void verifyAll() throws Exception {
        String home = System.getProperty("java.home");
        ClassLoader javac = ToolProvider.getSystemJavaCompiler().getClass().getClassLoader();
        if (IS_8) {
            Map<String, byte[]> base = classesIn(home + "/lib/rt.jar");
            base.keySet().removeIf(name -> !name.matches("(java|sun)\\.(io|lang|math|net|nio|security|text|time|util)\\..*"));
            verify("base", base, null);
            verify("javac", classesIn(home + "/../lib/tools.jar"), javac);
        } else {
            FileSystem modules = FileSystems.getFileSystem(URI.create("jrt:/"));
            verify("base", classesUnder(modules.getPath("/modules/java.base")), null);
            verify("javac", classesUnder(modules.getPath("/modules/jdk.compiler")), javac);
        }
        Map<String, byte[]> h2 = classesIn("/usr/share/java/h2.jar");
        Map<String, byte[]> tomcat = classesIn("/usr/share/java/tomcat10-embed-core.jar", "/usr/share/java/tomcat10-annotations-api.jar");
        verify("h2", h2, new Capping(h2, IS_8 ? 52 : 99));
        verify("tomcat", tomcat, new Capping(tomcat, IS_8 ? 52 : 99));
        if (IS_8) verify("old", h2, new Capping(h2, 49));
    }

    static void work() throws Exception {
        try (PrintWriter out = new PrintWriter("Task.java")) {
            out.println("import java.util.*; enum Task { A, B; static long f(List<String> in, Task t) {"
                    + " try (Scanner s = new Scanner(\"\")) { switch (t) { case A: return in.stream().map(x -> x + t).count(); } }"
                    + " return 0; } }");
        }
        System.out.println("javac " + ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", "-g", "Task.java"));
        System.out.println(Arrays.toString(Files.readAllBytes(new File("Task.class").toPath())));
        if (IS_8) return;
        try (Statement sql = DriverManager.getConnection("jdbc:h2:mem:").createStatement()) {
            sql.execute("create table t(id int primary key, v varchar(9)) as select x, 'v' || mod(x * x, 7) from system_range(1, 300)");
            for (ResultSet rows = sql.executeQuery("select v, sum(id) from t group by v order by 2"); rows.next(); ) {
                System.out.println(rows.getString(1) + " " + rows.getLong(2));
            }
            sql.execute("insert into t values(1, 'again')");
        } catch (java.sql.SQLException expected) {
            System.out.println(Arrays.toString(expected.getStackTrace()));
        }
    }

    public static void main(String[] args) throws Exception {
        if (args[0].equals("verify")) verifyAll(); else work();
        Meter.report();
    }
}
