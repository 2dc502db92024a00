// Where names come from, and files that must not supply them.

#include <elf.h>
#include <gmock/gmock.h>
#include <sys/stat.h>

#include <cstring>
#include <filesystem>
#include <random>

#include "test/native/plugin_loader.h"

namespace candor {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;

const Names kAll = {"Red", "Exported"};
const Names kExported = {"", "Exported"};
const Names kNone = {"", ""};

// Run with and without a build id.
class Symbols : public testing::TestWithParam<std::string> {
 protected:
  Symbols() { unwinder_.Refresh(); }

  static std::string Red(const std::string& form = "") { return "red" + GetParam() + ".so" + form; }
  static std::string Tan(const std::string& form = "") { return "tan" + GetParam() + ".so" + form; }

  static void Place(const fs::path& path, const std::string& bytes) {
    fs::create_directories(path.parent_path());
    Replace(path, bytes);
  }

  // The names of the plugin's two frames.
  Names NamesOf(const Snapshot& snapshot) {
    const Trace trace = TraceOf(unwinder_, snapshot);
    EXPECT_EQ(trace.end.why, Why::kOutermost);
    return trace.In("plugin.so");
  }

  Folder folder_;
  Folder debug_;
  const std::string path_ = folder_ / "plugin.so";
  NativeUnwinder unwinder_{debug_.Path()};
};

INSTANTIATE_TEST_SUITE_P(, Symbols, testing::Values("", "_no_id"));

TEST_P(Symbols, ComeFromTheSymbolTable) {
  const Plugin plugin(path_, Red());
  EXPECT_EQ(NamesOf(plugin.Sample()), kAll);
}

TEST_P(Symbols, OfAStrippedLibraryAreOnlyTheExportedOnes) {
  const Plugin plugin(path_, Red(".bare"));
  EXPECT_EQ(NamesOf(plugin.Sample()), kExported);
}

TEST_P(Symbols, ComeThroughADebugLinkOnlyFromTheRightFile) {
  const Plugin plugin(path_, Red(".bare"));
  const std::string real = fs::canonical(folder_.Path());
  for (const fs::path place : {real, real + "/.debug", debug_.Path() + real}) {
    Place(place / Red(".debug"), Variant(Red(".debug")));
    EXPECT_EQ(NamesOf(plugin.Sample()), kAll) << place;
    Place(place / Red(".debug"), Variant(Tan(".debug")));
    EXPECT_EQ(NamesOf(plugin.Sample()), kExported) << place;
  }
}

TEST_P(Symbols, ComeByBuildIdOnlyFromTheRightFile) {
  const std::string bytes = Variant("red.so");
  const std::string note("\x14\0\0\0\3\0\0\0GNU\0", 12);
  std::string id;
  for (const unsigned char byte : bytes.substr(bytes.find(note) + note.size(), 20)) {
    char digits[3];
    std::snprintf(digits, sizeof digits, "%02x", byte);
    id += digits;
  }
  const std::string debug = debug_ / (".build-id/" + id.insert(2, "/") + ".debug");

  const Plugin plugin(path_, Red(".bare"));
  Place(debug, Variant("red.so.debug"));
  EXPECT_EQ(NamesOf(plugin.Sample()), GetParam().empty() ? kAll : kExported);
  Place(debug, Variant("tan.so.debug"));
  EXPECT_EQ(NamesOf(plugin.Sample()), kExported);
}

TEST_P(Symbols, OfADeletedFileComeFromMemory) {
  const Plugin plugin(path_, Red());
  fs::remove(path_);
  EXPECT_EQ(NamesOf(plugin.Sample()), kExported);
}

TEST_P(Symbols, NeverComeFromAFileReplacedBeforeTheLibraryWasSeen) {
  const Plugin plugin(path_, Red());
  Replace(path_, Variant(Tan()));
  EXPECT_EQ(NamesOf(plugin.Sample()), kExported);
}

TEST_P(Symbols, NeverComeFromAFileReplacedLater) {
  const Plugin plugin(path_, Red());
  EXPECT_EQ(NamesOf(plugin.Sample()), kAll);
  Replace(path_, Variant(Tan()));
  EXPECT_EQ(NamesOf(plugin.Sample()), kExported);
}

TEST_P(Symbols, NeverComeFromAFileRewrittenAfterUnloading) {
  Snapshot snapshot;
  {
    const Plugin plugin(path_, Red());
    snapshot = plugin.Sample();
    EXPECT_EQ(NamesOf(snapshot), kAll);
  }
  const auto written = fs::last_write_time(path_);
  WriteFile(path_, Variant(Tan()));
  fs::last_write_time(path_, written + std::chrono::seconds(1));
  EXPECT_EQ(NamesOf(snapshot), kNone);
}

TEST_P(Symbols, AreNotAwaitedFromAPipe) {
  const Plugin plugin(path_, Red());
  fs::remove(path_);
  ASSERT_EQ(mkfifo(path_.c_str(), 0600), 0);
  EXPECT_EQ(NamesOf(plugin.Sample()), kExported);
}

TEST_P(Symbols, OfALibraryTruncatedWhileLoadedAreMissingAndNoFault) {
  const auto run = [&] {
    const Plugin plugin(path_, Red());
    const Snapshot snapshot = plugin.Sample();
    unwinder_.Refresh();
    fs::resize_file(path_, 0);
    const Names names = TraceOf(unwinder_, snapshot).In("plugin.so");
    // Unloading it now would fault in the loader.
    _exit(names == Names{""} ? 0 : 1);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), "");
}

TEST_P(Symbols, SurviveCorruptFiles) {
  const Plugin plugin(path_, Red(".bare"));
  const Trace trace = TraceOf(unwinder_, plugin.Sample());
  const auto frames = std::span(trace.frames).subspan(1, 2);
  std::mt19937_64 random(1);
  const auto corrupt = [&](std::string bytes) {
    Elf64_Ehdr header;
    std::memcpy(&header, bytes.data(), sizeof header);
    for (int i = random() % 8; i > 0; --i) {
      const size_t places[] = {random() % sizeof header, random() % bytes.size(),
                               header.e_shoff + random() % (bytes.size() - header.e_shoff)};
      const uint64_t value = random() % 2 ? random() >> random() % 64 : -(random() % 64);
      const size_t at = places[random() % 3];
      std::memcpy(&bytes[at], &value, std::min<size_t>(1 << random() % 4, bytes.size() - at));
    }
    if (random() % 8 == 0) bytes.resize(random() % bytes.size());
    return bytes;
  };
  const std::string forms[] = {Variant(Red()), Variant(Red(".bare")), Variant(Red(".debug"))};
  for (int round = 0; round < 1000; ++round) {
    fs::remove(folder_ / Red(".debug"));
    WriteFile(folder_ / Red(".debug"), corrupt(forms[2]));
    if (round >= 300) {
      fs::remove(path_);
      WriteFile(path_, corrupt(forms[round % 2]));
    }
    for (const NativeName& name : unwinder_.Describe(frames)) ASSERT_EQ(name.library, "plugin.so");
  }
}

}  // namespace
}  // namespace candor
