#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/mman.h>

#include <csignal>
#include <cstring>
#include <filesystem>
#include <random>
#include <set>

#include "test/native/chains.h"
#include "test/native/snapshot.h"

namespace candor {
namespace {

using testing::Contains;
using testing::ElementsAre;

constexpr char kTake[] = "candor::Snapshot::Take";

class Unwind : public testing::Test {
 protected:
  Trace Through(void (*chain)(chains::Leaf, void*)) {
    chain(Snapshot::Take, &snapshot_);
    return TraceOf(unwinder_, snapshot_);
  }

  static std::vector<std::string> First(const Trace& trace, size_t count) {
    return {trace.functions.begin(),
            trace.functions.begin() + std::min(count, trace.functions.size())};
  }

  NativeUnwinder unwinder_;
  Snapshot snapshot_;
};

// Sets a signal's handler for as long as this lives.
class Handler {
 public:
  Handler(int signal, std::function<void(ucontext_t&)> handle) : signal_(signal) {
    handle_ = std::move(handle);
    struct sigaction action {};
    action.sa_flags = SA_SIGINFO;
    action.sa_sigaction = [](int, siginfo_t*, void* context) {
      handle_(*static_cast<ucontext_t*>(context));
    };
    sigaction(signal, &action, &old_);
  }
  ~Handler() { sigaction(signal_, &old_, nullptr); }

 private:
  static inline std::function<void(ucontext_t&)> handle_;
  int signal_;
  struct sigaction old_ {};
};

TEST_F(Unwind, FollowsCallsWithoutFramePointersToTheStartOfTheProgram) {
  const Trace trace = Through(chains::Outer);
  EXPECT_THAT(First(trace, 4),
              ElementsAre(kTake, "chains::(anonymous namespace)::Inner",
                          "chains::(anonymous namespace)::Middle", "chains::Outer"));
  EXPECT_EQ(trace.end.why, Why::kOutermost);
  EXPECT_EQ(trace.functions.back(), "_start");
  EXPECT_EQ(trace.libraries.back(), "native_test");
}

TEST_F(Unwind, ReadsAPinnedLibraryInPlaceToTheSameEffect) {
  const Trace copied = Through(chains::Outer);
  NativeUnwinder pinning;
  pinning.Refresh();
  pinning.Pin(reinterpret_cast<const void*>(chains::Outer));
  EXPECT_EQ(TraceOf(pinning, snapshot_).functions, copied.functions);
}

TEST_F(Unwind, PassesThroughTheCLibrary) {
  const Trace trace = Through(chains::Sort);
  EXPECT_THAT(trace.In("libc.so.6"), Contains("qsort_r"));
  EXPECT_THAT(trace.functions, Contains("chains::Sort"));
  EXPECT_EQ(trace.end.why, Why::kOutermost);
}

TEST_F(Unwind, ReachesTheStartOfAThread) {
  OnNewThread([&] { chains::Outer(Snapshot::Take, &snapshot_); });
  const Trace trace = TraceOf(unwinder_, snapshot_);
  EXPECT_EQ(trace.end.why, Why::kOutermost);
  EXPECT_EQ(trace.libraries.back(), "libc.so.6");
}

TEST_F(Unwind, IsWholeAtEveryInstructionOfProloguesStubsTheLoaderAndTheVdso) {
  std::vector<Snapshot> snapshots;
  // The handler may allocate, since the code that it interrupts does not.
  const Handler handler(SIGTRAP, [&](ucontext_t& at) { snapshots.push_back(Snapshot::Of(at)); });
  OnNewThread(chains::SingleStep);

  std::set<std::string> leaf_libraries;
  std::set<uint64_t> leaves;
  std::vector<NativeFrame> all;
  for (const Snapshot& snapshot : snapshots) {
    std::vector<NativeFrame> frames;
    ASSERT_EQ(unwinder_.Unwind(snapshot.Stack(), frames).why, Why::kOutermost);
    ExpectSameAsLibunwind(unwinder_, snapshot);
    if (leaves.insert(frames[0].offset).second) {
      leaf_libraries.insert(unwinder_.Describe({frames.data(), 1})[0].library);
    }
    all.insert(all.end(), frames.begin(), frames.end());
  }
  const auto names = unwinder_.Describe(all);
  EXPECT_EQ(std::ranges::count(names, "chains::SingleStep", &NativeName::function),
            snapshots.size());
  EXPECT_EQ(std::ranges::count(names, "SpinPause", &NativeName::function), 3);
  EXPECT_THAT(leaf_libraries, testing::IsSupersetOf({"native_test", "libc.so.6", "[vdso]"}));
  EXPECT_LT(leaves.size() * 5, snapshots.size()) << "a function's addresses share one frame";
}

TEST_F(Unwind, CrossesASignalFrame) {
  const Handler handler(SIGUSR1, [&](ucontext_t&) { Snapshot::Take(&snapshot_); });
  chains::Outer([](void*) { raise(SIGUSR1); }, nullptr);
  const Trace trace = TraceOf(unwinder_, snapshot_);
  EXPECT_THAT(trace.functions, testing::IsSupersetOf({kTake, "raise", "chains::Outer"}));
  EXPECT_EQ(trace.end.why, Why::kOutermost);
}

TEST_F(Unwind, HandsOverAtGeneratedCode) {
  // push %rbp; mov %rsp,%rbp; mov %rdi,%rax; mov %rsi,%rdi; call *%rax; pop %rbp; ret
  constexpr char kCode[] = "\x55\x48\x89\xe5\x48\x89\xf8\x48\x89\xf7\xff\xd0\x5d\xc3";
  void* code =
      mmap(nullptr, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  ASSERT_NE(code, MAP_FAILED);
  std::memcpy(code, kCode, sizeof kCode);
  const Trace trace = Through(reinterpret_cast<void (*)(chains::Leaf, void*)>(code));
  munmap(code, 4096);

  EXPECT_THAT(trace.functions, ElementsAre(kTake));
  EXPECT_EQ(trace.end.why, Why::kLeftLibraries);
  EXPECT_EQ(trace.end.pc, reinterpret_cast<uintptr_t>(code) + 12);
  EXPECT_EQ(trace.end.sp, trace.end.fp);
  uintptr_t return_address = 0;
  std::memcpy(&return_address, &snapshot_.bytes.at(trace.end.sp - 8 - snapshot_.start), 8);
  EXPECT_EQ(return_address, trace.end.pc);
}

TEST_F(Unwind, DoesNotGuessFromTheFramePointer) {
  const Trace trace = Through(chains::WithoutUnwindInfo);
  EXPECT_THAT(trace.functions, ElementsAre(kTake, "WithoutUnwindInfo"));
  EXPECT_EQ(trace.end.why, Why::kNoUnwindInfo);
}

TEST_F(Unwind, StopsAtAMalformedRule) {
  const Trace trace = Through(chains::WithBadRule);
  EXPECT_THAT(trace.functions, ElementsAre(kTake, "WithBadRule"));
  EXPECT_EQ(trace.end.why, Why::kNoUnwindInfo);
}

TEST_F(Unwind, ChargesAReturnAddressToTheCallBeforeIt) {
  const Trace trace = Through(chains::EndsWithCall);
  EXPECT_THAT(First(trace, 2), ElementsAre(kTake, "EndsWithCall"));
  EXPECT_EQ(trace.end.why, Why::kOutermost);
}

TEST_F(Unwind, DoesNotBorrowTheNameOfAFunctionThatSharesItsUnwindInformation) {
  const Trace trace = Through(chains::SecondOfTwo);
  EXPECT_THAT(First(trace, 2), ElementsAre(kTake, ""));
  EXPECT_EQ(trace.end.why, Why::kOutermost);
}

TEST_F(Unwind, StopsAtTheDepthLimit) {
  chains::Recurse(NativeUnwinder::kMaxFrames, Snapshot::Take, &snapshot_);
  const Trace trace = TraceOf(unwinder_, snapshot_);
  EXPECT_EQ(trace.frames.size(), NativeUnwinder::kMaxFrames);
  EXPECT_EQ(trace.end.why, Why::kTooDeep);
}

TEST_F(Unwind, GivesTheInnerFramesOfAShortCopy) {
  const Trace whole = Through(chains::Outer);
  NativeStack stack = snapshot_.Stack();
  for (size_t size = 0; stack.start + size < whole.end.sp; size += 7) {
    stack.bytes = std::span(snapshot_.bytes).first(size);
    std::vector<NativeFrame> frames;
    ASSERT_EQ(unwinder_.Unwind(stack, frames).why, Why::kCopyEnded) << size;
    ASSERT_LT(frames.size(), whole.frames.size());
    ASSERT_TRUE(std::equal(frames.begin(), frames.end(), whole.frames.begin()));
  }
}

TEST_F(Unwind, SurvivesGarbage) {
  const Trace before = Through(chains::Sort);
  std::mt19937_64 random(1);
  const uint64_t bases[] = {0, snapshot_.start, reinterpret_cast<uintptr_t>(&qsort),
                            reinterpret_cast<uintptr_t>(&chains::Outer), uint64_t{1} << 62};
  const auto garbage = [&] {
    return bases[random() % std::size(bases)] + (random() >> random() % 64) % (1 << 20) - 4096;
  };
  std::vector<NativeFrame> frames;
  for (int round = 0; round < 3000; ++round) {
    Snapshot snapshot = snapshot_;
    for (auto& value : snapshot.registers) {
      if (random() % 3 == 0) value = round % 2 ? garbage() : random();
    }
    for (int i = 0; i < 200; ++i) {
      const uint64_t word = garbage();
      std::memcpy(&snapshot.bytes[random() % (snapshot.bytes.size() / 8) * 8], &word, 8);
    }
    unwinder_.Unwind(snapshot.Stack(), frames);
  }
  frames.push_back({UINT32_MAX, UINT32_MAX, UINT64_MAX});
  EXPECT_EQ(unwinder_.Describe(frames).size(), frames.size());
  EXPECT_EQ(TraceOf(unwinder_, snapshot_).frames, before.frames);
}

TEST_F(Unwind, LeavesNoDescriptorOpenAndExceptionsWorking) {
  Through(chains::Sort);
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd")) {
    const bool inherited = (fcntl(std::stoi(entry.path().filename()), F_GETFD) & FD_CLOEXEC) == 0;
    if (inherited) continue;
    EXPECT_THAT(std::filesystem::read_symlink(entry).string(), testing::EndsWith("/fd"));
  }
  EXPECT_THROW(chains::Outer([](void*) { throw std::exception(); }, nullptr), std::exception);
}

}  // namespace
}  // namespace candor
