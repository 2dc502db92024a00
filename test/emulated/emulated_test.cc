#include <filesystem>

#include "test/cli/candor_command.h"
#include "test/support/java.h"

namespace candor {
namespace {

class Emulated : public OnEachJdk {};
RUN_ON_JDKS_FROM(Emulated, 17);

// The command is this machine's, and finds the emulated agent beside itself.
TEST_P(Emulated, RecordWorksByAttach) {
  const Folder folder;
  std::filesystem::create_directory(folder / "bin");
  std::filesystem::create_directory(folder / "lib");
  std::filesystem::copy_file(Runfile("src/cli/candor"), folder / "bin/candor");
  std::filesystem::copy_file(Runfile("src/agent/libcandor.so"), folder / "lib/libcandor.so");
  PlainJvm jvm(GetParam());
  jvm.process.Type("first 60000");
  Process command(
      {folder / "bin/candor", "record", jvm.Pid(), "-e", "all", "-d", "3", "-o", "out.collapsed"},
      folder.Path());
  ASSERT_EQ(command.Wait(), 0) << command.Err();
  const Stacks stacks(ReadFile(folder / "out.collapsed"));
  EXPECT_GT(stacks.Under("Puppet.main;Puppet.obey;Puppet.first"), 100) << command.Err();
  EXPECT_GT(Stacks(ReadFile(folder / "out.wall.collapsed")).Under("Puppet.first"), 0);
}

TEST_P(Emulated, RealProgramsHaveWholeStacks) {
  for (const char* const program : {"javac", "h2"}) {
    Java java(GetParam(), {"Real", program, "10"}, {.agent = "interval=1ms"});
    const LedgerFile ledger = java.Finish().Ledger();
    const double share = ledger.Number("/events/cpu/whole") / ledger.Number("/events/cpu/taken");
    std::cout << program << ": " << 100 * share << "% whole\n";
    EXPECT_GT(share, 0.99) << program << java.process.Err();
    EXPECT_GT(java.Profile().Holding("Compile"), 0) << "the JVM's own frames";
  }
}

TEST_P(Emulated, RealProgramsShowNoCallThatTheirBytecodeLacks) {
  Java java(GetParam(), {"Real", "h2", "10"},
            {.flags = {"-Xnoclassgc"}, .other_agent = "test/walker/libcompare.so"});
  const std::map<std::string, double> truth = java.Finish().Truth();
  SCOPED_TRACE(java.process.Out());
  EXPECT_GT(truth.at("tables_whole"), 0.99 * truth.at("signals"));
  EXPECT_GT(truth.at("tables.judged"), 50'000);
  EXPECT_LE(truth.at("tables.impossible"), 5 + truth.at("signals") / 10'000);
}

}  // namespace
}  // namespace candor
