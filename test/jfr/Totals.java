import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordedMethod;
import jdk.jfr.consumer.RecordingFile;

/** Prints what RecordingFile sees in a file, as `TYPE TOTAL` and `TYPE/PART TOTAL` lines. */
public class Totals {
  static final Map<String, Long> totals = new TreeMap<>();

  static long weigh(RecordedEvent event, String type) {
    switch (type) {
      case "ExecutionSample":
        return 1;
      case "WallClockSample":
        return event.getLong("samples");
      case "CPUTimeSample":
        return event.getDuration("samplingPeriod").toNanos();
      case "CPUTimeSamplesLost":
        return event.getLong("lostSamples");
      case "ObjectAllocationSample":
        return event.getLong("weight");
      case "ObjectAllocationInNewTLAB":
        return event.getLong("tlabSize");
      case "ObjectAllocationOutsideTLAB":
        return event.getLong("allocationSize");
      case "OldObjectSample":
        return event.hasField("objectSize") ? event.getLong("objectSize") : 0;
      default:
        return event.getDuration().toNanos();
    }
  }

  static void add(String key, long weight) {
    totals.merge(key.replaceAll("[^!-~]", "_"), weight, Long::sum);
  }

  public static void main(String[] args) throws IOException {
    for (RecordedEvent event : RecordingFile.readAllEvents(Path.of(args[0]))) {
      String type = event.getEventType().getName().replaceFirst(".*\\.", "");
      long weight = weigh(event, type);
      add(type, weight);
      add(type + "/events", 1);
      if (!type.matches(".*(Sample|TLAB|Enter|Park|Pause)")) continue;
      add(type + "/second=" + event.getEndTime().getEpochSecond(), weight);
      Instant start = event.getStartTime();
      totals.putIfAbsent(type + "/start", start.getEpochSecond() * 1_000_000_000 + start.getNano());
      if (event.hasField("state")) add(type + "/" + event.getString("state"), weight);
      if (event.hasField("sampledThread") && event.getThread("sampledThread") != null) {
        add(type + "/thread=" + event.getThread("sampledThread").getJavaName(), weight);
      }
      for (String field : new String[] {"objectClass", "monitorClass", "parkedClass"}) {
        if (event.hasField(field) && event.getClass(field) != null) {
          add(type + "/" + event.getClass(field).getName(), weight);
        }
      }
      if (event.getStackTrace() == null) continue;
      for (RecordedFrame frame : event.getStackTrace().getFrames()) {
        RecordedMethod method = frame.getMethod();
        add(type + "/" + method.getType().getName() + "." + method.getName(), weight);
      }
    }
    totals.forEach((key, total) -> System.out.println(key + " " + total));
  }
}
