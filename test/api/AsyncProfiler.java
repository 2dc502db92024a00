package org.openjdk.jmh.profile;

/** Speaks to the library as JMH does, from a class of the same name. Its arguments are the library and options. */
public class AsyncProfiler {
    static class JavaApi {
        JavaApi(String library) { System.load(library); }

        native String execute0(String command);
    }

    static volatile Object sink;

    static void spin() {
        for (long end = System.nanoTime() + 400_000_000; System.nanoTime() < end; ) sink = new int[100];
    }

    static void warmUp() { spin(); }

    static void measured() { spin(); }

    public static void main(String[] args) {
        JavaApi api = new JavaApi(args[0]);
        String start = "start," + args[1] + (args.length > 2 ? ",file=" + args[2] : "");
        if (api.execute0("version").startsWith("1.")) throw new AssertionError("JMH would take it for version 1");
        api.execute0(start);
        warmUp();
        api.execute0("stop");
        api.execute0(start);
        measured();
        api.execute0("stop");
        String[] outputs = {"flat=200,traces=200,%s,file=out.txt", "collapsed,%s,file=out.csv", "tree,%s,file=tree.html",
            "flamegraph,reverse,%s,file=flame.html", "otlp,%s,file=out.pb"};
        for (String output : outputs) api.execute0(String.format(output, args[1]));
        try {
            api.execute0("start,nonsense");
        } catch (IllegalArgumentException refusal) {
            System.out.println(refusal.getMessage());
        }
    }
}
