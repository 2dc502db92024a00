#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "src/formats/text/findings_text.h"
#include "src/profile/markers.h"
#include "test/explain/made_up_recording.h"

namespace candor {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::IsEmpty;
using Made = MadeUpRecording;

constexpr double kSecond = Made::kSecond;
constexpr int64_t kMs = 1'000'000;
constexpr int64_t kMiB = Made::kMebibyte;

auto Only(const std::string& pattern) { return ElementsAre(ContainsRegex("^" + pattern)); }

TEST(Diagnosis, AHotSpotMustCostMuchOfACore) {
  EXPECT_THAT(Made().Cpu("App.run;App.scan;java/util/ArrayList.contains", 0.9).Problems(),
              Only("hot_spot: App.scan.* 0.90 cores.*in ArrayList.contains"));
  EXPECT_THAT(Made().Cpu("App.scan", 0.35).Cpu("App.reply;sun/nio/ch/Net.write", 0.6).Problems(),
              Only("hot_spot: App.scan"));
  EXPECT_THAT(Made().Cpu("App.run;App.scan", 0.05).Problems(), IsEmpty());
  EXPECT_THAT(Made().Cpu("App.sign;java/security/MessageDigest.digest", 0.9).Problems(), IsEmpty());
}

TEST(Diagnosis, TimeThatIsSpreadOverALibraryIsNoHotSpot) {
  Made made;
  for (int i = 0; i < 20; ++i) made.Cpu("App.main;org/h2/Engine.step" + std::to_string(i), 0.05);
  EXPECT_THAT(made.Problems(), IsEmpty());
}

TEST(Diagnosis, AFewSamplesProveNothing) {
  EXPECT_THAT(Made().Add(Event::kCpu, "App.scan", 9 * kSecond, "worker", 0, 3).Problems(),
              IsEmpty());
}

TEST(Diagnosis, EachCostlyPatternIsNamedInPlaceOfItsHotSpot) {
  const std::map<std::string, std::string> frames = {
      {"logging", "java/util/logging/Logger.info;java/util/regex/Pattern.compile"},
      {"costly_object", "java/text/SimpleDateFormat.<init>"},
      {"regex_compile", "java/lang/String.matches;java/util/regex/Pattern.compile"},
      {"regex_match", "java/util/regex/Matcher.match"},
      {"hash_collisions", "java/util/HashMap$TreeNode.find;Key.equals"},
      {"exceptions", "NotFoundException.<init>;java/lang/Throwable.<init>"},
      {"stack_traces", "java/lang/Thread.getStackTrace"},
      {"reflection", "java/lang/Class.getMethods"},
      {"spinning", "java/lang/Thread.yield"}};
  for (const auto& [code, library] : frames) {
    EXPECT_THAT(Made().Cpu("App.handle;" + library, 0.8).Cpu("App.other", 0.2).Problems(),
                Only(code + ": .*App.handle"));
    EXPECT_THAT(Made().Cpu("App.handle;" + library, 0.02).Problems(), IsEmpty()) << code;
  }
}

TEST(Diagnosis, ExceptionsCountByTheirRate) {
  const std::string stack = "App.parse;=java.lang.NumberFormatException";
  EXPECT_THAT(Made().Add(Event::kException, stack, 2e6).Problems(), Only("exceptions: .* 200,000"));
  EXPECT_THAT(Made().Add(Event::kException, stack, 2e4).Problems(), IsEmpty());
}

TEST(Diagnosis, GarbageItsPausesAndItsHotLoopAreOneFinding) {
  const std::map<std::string, std::string> leaves = {
      {"garbage", "=byte[]"},
      {"boxing", "=java.lang.Long"},
      {"string_building", "java/lang/String.concat;=byte[]"}};
  for (const auto& [code, leaf] : leaves) {
    Made made;
    made.Add(Event::kAlloc, "App.copy;" + leaf, 8000.0 * kMiB, "worker", 1e6)
        .Cpu("App.copy", 0.7)
        .Pauses({0, 200 * kMs});
    EXPECT_THAT(made.Problems(), Only(code + ": App.copy.* 800(.0)? MiB/s.*20.0% of the time"));
  }
}

Made Keeping(Event gauge, const std::string& subject, std::array<int64_t, 8> mebibytes,
             size_t examined_parts = 8) {
  Made made;
  for (int64_t& part : mebibytes) part *= kMiB;
  made.Add(gauge, "App.keep" + (subject.empty() ? "" : ";=" + subject), 80.0 * kMiB);
  made.EntryOf(gauge).holdings = {
      .sites = {{.subject = subject, .place = "App.keep", .samples = 160, .by_birth = mebibytes}},
      .span_ns = 10 * Made::kSecond,
      .examined_parts = examined_parts};
  made.Constant("heap_limit", 900 * kMiB).Constant("heap_used", 100 * kMiB);
  return made;
}

TEST(Diagnosis, AHeapLeakKeepsItsOldestAndACacheDoesNot) {
  constexpr std::array<int64_t, 8> kSteady = {10, 10, 10, 10, 10, 10, 10, 10};
  EXPECT_THAT(Keeping(Event::kLive, "byte[]", kSteady).Problems(),
              Only("heap_leak: .*App.keep.*about 100 seconds"));
  EXPECT_THAT(Keeping(Event::kLive, "byte[]", {0, 0, 10, 10, 10, 10, 10, 10}).Problems(),
              IsEmpty());
  EXPECT_THAT(Keeping(Event::kLive, "byte[]", {3, 4, 5, 7, 10, 13, 17, 21}).Problems(), IsEmpty());
  EXPECT_THAT(Keeping(Event::kLive, "byte[]", {80}).Problems(), IsEmpty());
  EXPECT_THAT(Keeping(Event::kLive, "byte[]", kSteady, 0).Problems(), IsEmpty());
  EXPECT_THAT(Keeping(Event::kNativeLive, "", kSteady).Problems(), Only("native_leak: .*App.keep"));
}

TEST(Diagnosis, AHeapLeakIsNotClearedByChance) {
  EXPECT_THAT(Keeping(Event::kLive, "byte[]", {9, 7, 8, 11, 7, 12, 14, 10}).Problems(),
              Only("heap_leak"));
}

TEST(Diagnosis, ASlowCacheInAnOldJvmIsNoLeak) {
  const auto aged = [](int64_t seconds) {
    Made made = Keeping(Event::kLive, "byte[]", {10, 10, 10, 10, 10, 10, 10, 10});
    return made.Aged(seconds).Problems();
  };
  EXPECT_THAT(aged(20), Only("heap_leak"));
  EXPECT_THAT(aged(3600), IsEmpty());
}

TEST(Diagnosis, ClassesAndThreadsLeakOnlyIfTheyKeepGrowing) {
  const auto steady = [](int64_t second) { return 1000 + 50 * second; };
  const auto once = [](int64_t second) { return second < 2 ? 1000 : 1500; };
  EXPECT_THAT(Made()
                  .Cpu("App.plug;java/lang/ClassLoader.defineClass", 0.01)
                  .Series("classes", steady)
                  .Problems(),
              Only("class_leak: .*App.plug.* 50 a second"));
  EXPECT_THAT(Made()
                  .Cpu("App.spawn;java/lang/Thread.start", 0.01)
                  .Series("threads", steady)
                  .Constant("thread_limit", 4000)
                  .Problems(),
              Only("thread_leak: .*App.spawn.*about 50 seconds"));
  EXPECT_THAT(Made().Series("classes", once).Series("threads", once).Problems(), IsEmpty());
}

TEST(Diagnosis, ContentionNamesTheHolder) {
  Made made;
  made.Add(Event::kLock, "Ledger.read;=Ledger", 8 * kSecond, "reader", 500);
  made.Add(Event::kHolder,
           "Ledger.flush;sun/nio/ch/FileChannelImpl.force;" + std::string(kWaiterAt) +
               "Ledger.read];=Ledger",
           8 * kSecond, "writer");
  EXPECT_THAT(made.Problems(),
              Only("lock_contention: .*Ledger.flush holds while it uses the disk"));
  EXPECT_THAT(Made().Add(Event::kLock, "Ledger.read;=Ledger", kSecond / 2).Problems(), IsEmpty());
}

TEST(Diagnosis, ADeadlockComesFirst) {
  Made made;
  made.Cpu("App.scan", 0.9)
      .Add(Event::kHolder, "Bank.pay;" + std::string(kDeadlockWith) + "b];=Account", kSecond, "a");
  EXPECT_THAT(made.Problems(),
              ElementsAre(ContainsRegex("^deadlock: .*'a' holds"), ContainsRegex("^hot_spot")));
}

TEST(Diagnosis, APoolIsExhaustedOnlyIfTasksQueue) {
  const auto with_queue = [](int64_t tasks) {
    Made made;
    for (const char* const worker : {"pool-1", "pool-2"})
      made.Add(Event::kWall,
               "java/util/concurrent/ThreadPoolExecutor.runWorker;App.render;[waiting]",
               10 * kSecond, worker);
    return made.Constant("queued pool-*", tasks).Problems();
  };
  EXPECT_THAT(with_queue(12), Only("exhausted_pool: .*12 tasks.*App.render"));
  EXPECT_THAT(with_queue(0), IsEmpty());
}

TEST(Diagnosis, APermitIsScarceOnlyWhileItIsInUse) {
  const auto with = [](double waiting, double holding) {
    Made made;
    made.Add(Event::kWall, "App.call;java/util/concurrent/Semaphore.acquire;[waiting]",
             waiting * 10 * kSecond);
    return made.Add(Event::kWall, "App.call;App.query;[waiting]", holding * 10 * kSecond)
        .Problems();
  };
  EXPECT_THAT(with(8, 2), Only("permit_queue: .*App.call.*App.query"));
  EXPECT_THAT(with(1, 2), IsEmpty());
  EXPECT_THAT(with(8, 0.1), IsEmpty());
}

TEST(Diagnosis, APeerIsSlowButAClientOrAFeedIsAwaited) {
  const auto with = [](const std::string& peer, double calls, const std::string& other = "write") {
    Made made;
    made.Add(Event::kIo, "App.ask;java/net/Socket." + other + ";=" + peer, kMs, "worker", 1, 1);
    return made
        .Add(Event::kIo, "App.ask;java/net/Socket.read;=" + peer, 9.9 * kSecond, "worker", calls,
             66)
        .Problems();
  };
  EXPECT_THAT(with("10.0.0.7:5432", 66), Only("slow_io: App.ask .*10.0.0.7:5432.*150 ms"));
  EXPECT_THAT(with("10.0.0.7:5432", 66, "close"), IsEmpty());
  EXPECT_THAT(with("10.0.0.7:5432", 66'000), IsEmpty());
  EXPECT_THAT(with("listening on :80", 66), IsEmpty());
  EXPECT_THAT(Made()
                  .Add(Event::kWall, "App.ask;jdk/internal/net/http/HttpClientImpl.send;[waiting]",
                       50 * kSecond)
                  .Problems(),
              Only("slow_io: App.ask"));
}

TEST(Diagnosis, VirtualThreadsLeakOnlyIfTheyKeepGrowing) {
  const auto growing_by = [](int64_t each_second) {
    Made made;
    for (int64_t second = 0; second < 10; ++second)
      made.VirtualThreads("App.await;[waiting]", second, 1000 + each_second * second);
    return made.Problems();
  };
  EXPECT_THAT(growing_by(500), Only("thread_leak: .*App.await.* 500 a second"));
  EXPECT_THAT(growing_by(0), IsEmpty());
}

TEST(Diagnosis, DirectBuffersHaveALimitOfTheirOwn) {
  Made made;
  made.jvm.flags = {"-XX:MaxDirectMemorySize=160M"};
  made.Add(Event::kNativeLive, "App.keep;java/nio/DirectByteBuffer.<init>", 80.0 * kMiB);
  Holdings::Site site{.subject = "", .place = "App.keep", .proved = 80 * kMiB, .samples = 160};
  site.by_birth.fill(10 * kMiB);
  made.EntryOf(Event::kNativeLive).holdings = {{site}, 10 * Made::kSecond, 8};
  EXPECT_THAT(made.Problems(),
              Only("native_leak: .*160 MiB on direct buffers is reached in about 10 seconds"));
}

TEST(Diagnosis, PinningCountsAgainstTheCarriers) {
  const auto on = [](int64_t cores) {
    return Made()
        .Add(Event::kPinned, "App.find;=synchronized", 15 * kSecond)
        .Constant("cores", cores)
        .Problems();
  };
  EXPECT_THAT(on(2), Only("pinning: .*App.find"));
  EXPECT_THAT(on(64), IsEmpty());
}

TEST(Diagnosis, PausesAreToldApartByTheirCause) {
  const auto named = [](const char* cause, SpanKind kind = SpanKind::kGcPause) {
    return Made()
        .Pauses({.time_ns = 0, .duration_ns = 300 * kMs, .kind = kind, .name = cause})
        .Problems();
  };
  EXPECT_THAT(named("full, System.gc()"), Only("explicit_gc"));
  EXPECT_THAT(named("full, Allocation Failure"), Only("gc_pauses: .*30.0% of the time"));
  EXPECT_THAT(named("no collection", SpanKind::kOtherPause), Only("vm_pauses"));
  EXPECT_THAT(named(kExamination), IsEmpty());
  Made late;
  late.Pauses({.time_ns = 0, .duration_ns = 301 * kMs, .inner_ns = 300 * kMs})
      .Add(Event::kSafepoint, "App.sum", 3 * kSecond);
  EXPECT_THAT(late.Problems(), Only("time_to_safepoint: App.sum"));
}

TEST(Diagnosis, PausesGiveTheLargestAllocatorsTrueShare) {
  Made made;
  made.Pauses({.time_ns = 0, .duration_ns = 300 * kMs, .name = "full, Allocation Failure"})
      .Add(Event::kAlloc, "App.parse;=byte[]", 40.0 * kMiB)
      .Add(Event::kAlloc, "App.copy;=byte[]", 30.0 * kMiB)
      .Add(Event::kAlloc, "App.print;=byte[]", 30.0 * kMiB);
  EXPECT_THAT(made.Problems(), Only("gc_pauses: .*40% of the bytes, is at App.parse"));
}

TEST(Diagnosis, TheCompilersTroublesAreToldApart) {
  EXPECT_THAT(Made().Cpu("~App.huge", 0.9).Problems(), Only("interpreted: App.huge"));
  EXPECT_THAT(Made()
                  .Cpu("~App.hot", 0.9)
                  .Constant("code_limit", 8 * kMiB)
                  .Constant("code_used", 8 * kMiB)
                  .Problems(),
              Only("code_cache_full"));
  EXPECT_THAT(Made().Cpu("App.rule;Deoptimization::uncommon_trap", 0.3).Problems(),
              Only("deoptimization: .*App.rule"));
  EXPECT_THAT(Made().Cpu("CompileBroker::compiler_thread_loop", 0.9, "C2 CompilerThre").Problems(),
              IsEmpty());
}

TEST(Diagnosis, TheContainersLimitsAreWatched) {
  Made made;
  made.jvm = {.pid = 1, .cpu_limit_millicores = 500, .memory_limit_bytes = 1000 * kMiB};
  made.Cpu("App.run", 0.01).Constant("cores", 2).Constant("resident", 950 * kMiB);
  made.Series("cpu_periods", [](int64_t second) { return 10 * second; });
  made.Series("cpu_periods_throttled", [](int64_t second) { return 6 * second; });
  EXPECT_THAT(made.Problems(), ElementsAre(ContainsRegex("^memory_near_limit"),
                                           ContainsRegex("^cpu_throttling: .*60% of 100")));
}

TEST(Diagnosis, SaysWhichChecksLackedData) {
  const Explanation all = Explain(Made().Cpu("App.run", 0.1).Finish());
  EXPECT_THAT(all.checked, testing::Contains("hot spots"));
  EXPECT_EQ(std::ranges::find(all.unchecked, "contention", &Explanation::Gap::check)->lack,
            "the lock event");
}

TEST(FindingsCommand, KeepsNamesFromTheShell) {
  const Finding finding{.code = "", .title = "", .proof = {Event::kCpu, "a/B$C.it's"}};
  EXPECT_EQ(CommandFor(finding, "my app.jfr"),
            "candor report 'my app.jfr' -e cpu --callers 'a.B$C.it'\\''s'");
}

}  // namespace
}  // namespace candor
