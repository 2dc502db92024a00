import java.nio.file.Paths;
import java.time.Duration;
import jdk.jfr.Event;
import jdk.jfr.Name;
import jdk.jfr.Recording;

/** Makes the recording that the argument names, as a.jfr. */
public class Recorded {
  static volatile long sink;

  /** By this type a file is known as async-profiler's. */
  @Name("profiler.types.LogLevel")
  static class Mark extends Event {}

  /** As async-profiler writes the samples of a thread that sleeps: at the time of the first. */
  @Name("profiler.WallClockSample")
  static class Batch extends Event {
    int samples;
  }

  static void spin() throws InterruptedException {
    for (long end = System.nanoTime() + 300_000_000; System.nanoTime() < end; ) {
      for (int i = 0; i < 100_000; i++) sink++;
    }
    Thread.sleep(50);
  }

  static void before() throws InterruptedException { spin(); }
  static void during() throws InterruptedException { spin(); }
  static void after() throws InterruptedException { spin(); }

  static Recording sampling(int periodMillis) {
    Recording recording = new Recording();
    recording.enable("jdk.ActiveSetting");
    recording.enable("jdk.ExecutionSample").withPeriod(Duration.ofMillis(periodMillis));
    recording.start();
    return recording;
  }

  public static void main(String[] args) throws Exception {
    Recording recording = sampling(40);
    if (args[0].equals("batch")) {
      new Mark().commit();
      Batch batch = new Batch();
      batch.samples = 12;
      batch.commit();
      Thread.sleep(600);
    } else {
      before();
      Recording second = sampling(10);
      during();
      second.stop();
      after();
    }
    recording.stop();
    recording.dump(Paths.get("a.jfr"));
  }
}
