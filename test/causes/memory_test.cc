#include "src/formats/read/parse_ledger.h"
#include "test/causes/causes.h"

namespace candor {
namespace {

RUN_ON_OUTERMOST_JDKS(NativeMemory, 8);
RUN_ON_OUTERMOST_JDKS(LiveSites, 11);

std::string SpillsLibrary() { return Runfile("test/programs/libspills.so"); }

// Without what the JVM takes under the method for itself, and rightly keeps, as to load a class.
double AskedForBy(const std::string& method, const Stacks& stacks) {
  double bytes = 0;
  for (const Stacks::Line& line : stacks.Lines()) {
    if (line.stack.find(";" + method + ";") != std::string::npos &&
        !line.frames.back().starts_with("os::")) {
      bytes += line.value;
    }
  }
  return bytes;
}

void ExpectEachLeak(Java& java) {
  const Stacks live = java.Finish().Profile();
  const Stacks all = java.Profile("app.nativemem.collapsed");
  for (const auto& [frame, truth] : java.Truth())
    ExpectWithin(0.15, live.Under(frame), truth, frame);
  EXPECT_GT(live.Under("Spills.spill;Java_Spills_spill"), 0);
  EXPECT_EQ(AskedForBy("Spills.compressTidily", live) + AskedForBy("Spills.tidy", live), 0);
  ExpectWithin(0.15, AskedForBy("Spills.compressTidily", all),
               java.Truth().at("Spills.forgetToEnd"), "tidy deflaters");
  ExpectWithin(0.15, AskedForBy("Spills.tidy", all), 1000 * 3.5 * 300'000, "tidy blocks");
}

TEST_P(NativeMemory, EachLeakHasItsSizeAndTidyCodeNothing) {
  Java java(GetParam(), {"Spills", "leak", SpillsLibrary()},
            {.agent = "event=nativelive,nativemem=128k",
             .flags = {"-Xms64m", "-XX:+AlwaysPreTouch", "-Xmx200m"}});
  ExpectEachLeak(java);
  const Vitals vitals = ParseLedger(ReadFile(java.folder / "ledger.json")).vitals;
  EXPECT_NEAR(vitals.Last("resident_heap").value_or(0), 64 << 20, 8 << 20);
  int64_t parts = 0;
  for (const char* const part : {"heap", "metaspace", "code", "stacks", "files", "native"}) {
    EXPECT_GT(vitals.Last(std::string("resident_") + part), 0) << part;
    parts += vitals.Last(std::string("resident_") + part).value_or(0);
  }
  EXPECT_EQ(parts + vitals.Last("resident_rest").value_or(0), vitals.Last("resident"));
}

TEST(NativeMemoryUnderJemalloc, IsCountedOnce) {
  setenv("LD_PRELOAD", "libjemalloc.so.2", 1);
  Java java(kUsualJdk, {"Spills", "leak", SpillsLibrary()},
            {.agent = "event=nativelive,nativemem=160k", .flags = {"-Xmx200m"}});
  unsetenv("LD_PRELOAD");
  ExpectEachLeak(java);
  EXPECT_THAT(java.process.Err(), Not(HasSubstr("cannot be preloaded")));
}

TEST(NativeMemoryHooks, AreGoneAfterStop) {
  Java java(kUsualJdk, {"Spills", "slots", SpillsLibrary()}, {.agent = "start=0,port=0"});
  java.process.AwaitOutput("hooked 0.");
  java.Ask("start event=nativemem");
  java.process.Type("");
  java.process.AwaitOutput("hooked 3.");
  java.Ask("stop");
  java.process.Type("");
  java.process.AwaitOutput("hooked 0.", 2);
}

// No collection of the whole heap is needed, and the cache's entries reach the old generation.
std::vector<std::string> RoomyHeap() {
  return WithCounters({"-XX:+UseSerialGC", "-Xms1g", "-Xmn16m"});
}

Holdings HoldingsOf(Java& java) {
  return ParseLedger(ReadFile(java.Finish().folder / "ledger.json")).events.at(0).holdings.value();
}

Holdings::Site SiteOf(const Holdings& holdings, const std::string& subject,
                      const std::string& method) {
  for (const Holdings::Site& site : holdings.sites) {
    if (site.subject == subject && site.place.starts_with(method + ":")) return site;
  }
  throw std::runtime_error("no site " + method);
}

TEST_P(LiveSites, OldGarbageIsNotSaidToBeAlive) {
  Java java(GetParam(), {"Hoards"}, {.agent = "event=live,interval=64k", .flags = RoomyHeap()});
  const Holdings holdings = HoldingsOf(java);
  EXPECT_FALSE(holdings.HasProvedGrowth());
  EXPECT_GT(SiteOf(holdings, "byte[]", "Hoards.cache").unexamined,
            3 * java.Truth().at("Hoards.cache"));
  EXPECT_EQ(java.Profile().Under("[unexamined]"), java.Profile().Total());
}

TEST_P(LiveSites, AFullCollectionTellsALeakFromACache) {
  Java java(GetParam(), {"Hoards", "collect"},
            {.agent = "event=live,interval=64k", .flags = RoomyHeap()});
  const Holdings holdings = HoldingsOf(java);
  const Holdings::Site cache = SiteOf(holdings, "byte[]", "Hoards.cache");
  const Holdings::Site leak = SiteOf(holdings, "long[]", "Hoards.leak");
  ExpectWithin(0.2, cache.proved, java.Truth().at("Hoards.cache"), "cache");
  EXPECT_EQ(cache.unexamined, 0);
  EXPECT_EQ(holdings.GrowthOf(cache), 0);
  ExpectWithin(0.35, holdings.GrowthOf(leak) * holdings.span_ns / 1e9,
               java.Truth().at("Hoards.leak"), "growth");
}

TEST_P(LiveSites, HoldersGivesThePathsAndItsPauseAndForgetsGarbage) {
  Java java(GetParam(), {"Hoards"},
            {.agent = "event=live,holders=20s,interval=64k,file=app.jfr", .flags = RoomyHeap()});
  const Holdings holdings = HoldingsOf(java);
  EXPECT_EQ(SiteOf(holdings, "long[]", "Hoards.leak").holder,
            "static Hoards.entries → HashMap → long[]");
  EXPECT_EQ(SiteOf(holdings, "int[]", "Hoards.remember").holder,
            "static Hoards.session → Hoards$Session.history → LinkedList → int[]");
  // Weak references still reach a quarter of the garbage.
  ExpectWithin(0.2, SiteOf(holdings, "byte[]", "Hoards.cache").proved,
               java.Truth().at("Hoards.cache"), "cache");
  const std::string report = Candor(java.folder, {"report", "app.jfr"}).out;
  EXPECT_THAT(report,
              ContainsRegex("/s  long.. from Hoards.leak:[0-9]+\n +held by static Hoards.entries"));
  EXPECT_THAT(report, ContainsRegex("level  byte.. from Hoards.cache"));
  EXPECT_THAT(report, ContainsRegex("Finding the holders stopped the JVM for [0-9.]+ m?s\\."));
}

TEST(Holders, GivesUpAtItsBudgetAndSaysSo) {
  Java java(kUsualJdk, {"Hoards"}, {.agent = "event=live,holders=1ms", .flags = RoomyHeap()});
  EXPECT_FALSE(HoldingsOf(java).walk.value().is_complete);
}

}  // namespace
}  // namespace candor
