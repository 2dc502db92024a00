// What async-profiler's command lines, agent strings and JMH's commands do here.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "src/options/asprof_flags.h"
#include "src/options/jmh_protocol.h"
#include "src/options/options.h"
#include "src/options/text.h"
#include "src/output/paths.h"

namespace candor {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;
using Table = std::vector<std::pair<std::string, std::string>>;

std::string Translated(const std::string& line) {
  const std::vector<std::string_view> words = Split(line, " ");
  std::vector<Warning> remarks;
  return fmt::to_string(fmt::join(FromAsprof({words.begin(), words.end()}, remarks), " "));
}

TEST(AsprofCommandLines, BecomeCandors) {
  const Table table = {
      {"42", "record 42"},
      {"-d 30 42", "record -d 30 42"},
      {"-d 30 -f a.html 42", "record -d 30 -o a.html 42"},
      {"collect -e wall -t -i 5ms -f a.html 42", "record -e wall --threads -i 5ms -o a.html 42"},
      {"-e cpu,alloc,lock -f a.jfr 42", "record -e cpu,alloc,lock -o a.jfr 42"},
      {"-e cpu --alloc 2m --lock 10ms -f a.jfr 42",
       "record -e cpu --alloc=2m --lock=10ms -o a.jfr 42"},
      {"--alloc 1m --lock 10ms 42", "record --alloc=1m --lock=10ms 42 -e alloc"},
      {"--all --alloc 2m -f a.jfr 42", "record --all --alloc=2m -o a.jfr 42"},
      {"-e cpu --wall 100ms -f a.jfr 42", "record -e cpu --wall=100ms -o a.jfr 42"},
      {"-e alloc --live --total 42", "record -e alloc --live --total 42"},
      {"--trace a.B.c:50ms 42", "record --trace=a.B.c:50ms 42 -e trace"},
      {"--loop 1h -f /var/log/p-%t.jfr 42", "start --loop=1h -o /var/log/p-%t.jfr 42"},
      {"-o flat 42", "record --flat 42 -o -"},
      {"-o traces=200,flat=200 42", "record --traces=200 --flat=200 42 -o -"},
      {"-o collapsed -f /tmp/t-%t.txt 42", "record --collapsed -o /tmp/t-%t.txt 42"},
      {"-o tree -f a.html 42", "record --tree -o a.html 42"},
      {"-o otlp -f a.pb 42", "record --otlp -o a.pb 42"},
      {"-I Primes.* -I java/* -X *park* 42",
       "record --include-name=Primes.* --include-name=java/* --exclude-name=*park* 42"},
      {"-s -g -a -n --dot 42", "record --simple --sig --ann --dot 42"},
      {"-j 30 --cstack no 42", "record --depth=30 --native=0 42"},
      {"--cstack dwarf --fdtransfer --all-user -L debug 42", "record 42"},
      {"-e cpu --memlimit 128m 42", "record -e cpu --memory=128m 42"},
      {"-f a.html --title T --minwidth 0.5 --reverse 42",
       "record -o a.html --title=T --minwidth=0.5 --reverse 42"},
      {"-e wall --ttsp 42", "record --event=safepoint 42"},
      {"-F vtable,comptask --chunksize 100m 42", "record 42"},
      {"start --nativemem 524288 --nofree -f a.jfr App", "start --nativemem=524288 -o a.jfr App"},
      {"-e alloc start 42", "start -e alloc 42"},
      {"resume 42", "start 42"},
      {"stop -o collapsed 42", "stop --collapsed 42 -o -"},
      {"dump -f a.html 42", "dump -o a.html 42"},
      {"-v", "--version"},
  };
  for (const auto& [theirs, ours] : table) EXPECT_EQ(Translated(theirs), ours);
}

TEST(AsprofCommandLines, LeaveCandorsOwnAlone) {
  for (const char* line : {"record --alloc 42", "record 42 -o flat.txt -d 3", "report a.jfr -n 3",
                           "list", "convert a.jfr --include Cart",
                           "run --alloc -- java -f 1 --lock 2 -t", "dump 42 --from=-2m"})
    EXPECT_EQ(Translated(line), line);
}

TEST(AsprofCommandLines, SayWhatToTypeWhereThereIsNothingAlike) {
  const Table table = {{"-e wall --filter 120-127 42", "onlythreads=GLOB"},
                       {"--nativelock 1ms 42", "give wall"},
                       {"--jfrsync profile 42", "JFR.start"},
                       {"--begin f --end g 42", "event=safepoint"},
                       {"-d 5 jps", "candor list"},
                       {"list 42", "candor record --help"},
                       {"metrics 42", "/metrics"}};
  for (const auto& row : table)
    EXPECT_THAT([&] { Translated(row.first); },
                ThrowsMessage<std::invalid_argument>(HasSubstr(row.second)));
}

TEST(AsprofAgentStrings, MeanWhatCandorsOwnDo) {
  const Table table = {
      {"start,event=cpu,timeout=30,file=p.html", "duration=30,file=p.html"},
      {"start,event=cpu-clock,interval=1000000", "interval=1ms"},
      {"start,event=itimer,jstackdepth=64", "engine=timer,depth=64"},
      {"start,event=cpu,alloc=2m,lock=10ms,file=p.jfr", "alloc=2m,lock=10ms,file=p.jfr"},
      {"start,cstack=no,quiet", "native=0,loglevel=warn"},
      {"start,cstack=vmx,memlimit=128m", "walker=tables,memory=128m"},
      {"start,event=cpu,ttsp", "event=safepoint"},
      {"start,event=nativemem,nofree,norm,fdtransfer", "event=nativemem"},
  };
  for (const auto& [theirs, ours] : table)
    EXPECT_TRUE(ParseOptions(theirs, Scope::kLaunch) == ParseOptions(ours, Scope::kLaunch))
        << theirs;
  EXPECT_THAT(ParseOptions("inverted", Scope::kLaunch).unheeded.at(0).text,
              HasSubstr("grows downwards"));
  EXPECT_EQ(ParseOptions("tree,file=a.html", Scope::kLaunch).FileFormat(), Format::kTreePage);
  EXPECT_THAT([] { ParseOptions("event=a.B.c", Scope::kLaunch); },
              ThrowsMessage<std::invalid_argument>(HasSubstr("trace=a.B.c")));
}

TEST(AsprofFileNames, HaveVariablesAndASequenceThatWraps) {
  setenv("CANDOR_POD", "web-1", 1);
  EXPECT_EQ(ExpandPath("%{CANDOR_POD}-%n{3}-%n.jfr", {1, 0, 7}), "web-1-1-7.jfr");
  EXPECT_THAT([] { ExpandPath("%{CANDOR_UNSET}", {}); },
              ThrowsMessage<std::runtime_error>(HasSubstr("not set")));
}

TEST(JmhCommands, BecomeRequests) {
  const Table table = {
      {"start,interval=5000,threads,event=cpu", "start oneoff,interval=5000ns,threads,event=cpu"},
      {"start,alloc=1000", "start oneoff,alloc=1000,event=alloc"},
      {"start,interval=4096,event=alloc", "start oneoff,interval=4096,event=alloc"},
      {"flamegraph,reverse,cstack=no,jstackdepth=9,simple,event=cpu,file=a.html",
       "dump ,flamegraph,reverse,simple,file=a.html"}};
  for (const auto& [theirs, ours] : table) EXPECT_EQ(RequestForJmh(theirs), ours);
}

}  // namespace
}  // namespace candor
