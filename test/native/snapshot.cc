#include "test/native/snapshot.h"

#include <gtest/gtest.h>
#include <pthread.h>
#include <ucontext.h>

#include <algorithm>
#include <ctime>
#include <thread>
#include <tuple>

namespace candor {
namespace {

uintptr_t StackEnd() {
  pthread_attr_t attributes;
  void* start = nullptr;
  size_t size = 0;
  pthread_getattr_np(pthread_self(), &attributes);
  pthread_attr_getstack(&attributes, &start, &size);
  pthread_attr_destroy(&attributes);
  return reinterpret_cast<uintptr_t>(start) + size;
}

}  // namespace

Snapshot Snapshot::Of(const ucontext_t& context) {
  Snapshot snapshot;
  const arch::Registers registers(&context);
  registers.SaveTo(snapshot.registers);
  snapshot.start = registers.Top().sp - arch::kRedZone;
  const auto* bytes = reinterpret_cast<const std::byte*>(snapshot.start);
  snapshot.bytes.assign(bytes, bytes + std::min<size_t>(StackEnd() - snapshot.start, 64 << 10));
  timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  snapshot.time_ns = now.tv_sec * 1'000'000'000 + now.tv_nsec;
  return snapshot;
}

void Snapshot::Take(void* snapshot) {
  ucontext_t context{};
  getcontext(&context);
  *static_cast<Snapshot*>(snapshot) = Of(context);
}

std::vector<std::string> Trace::In(const std::string& library) const {
  std::vector<std::string> found;
  for (size_t i = 0; i < frames.size(); ++i) {
    if (libraries[i] == library) found.push_back(functions[i]);
  }
  return found;
}

void ExpectSameAsLibunwind(NativeUnwinder& unwinder, const Snapshot& snapshot) {
  std::vector<NativeFrame> quick_frames;
  std::vector<NativeFrame> full_frames;
  const NativeUnwinder::End quick = unwinder.Unwind(snapshot.Stack(), quick_frames);
  const NativeUnwinder::End full = unwinder.UnwindFully(snapshot.Stack(), full_frames);
  EXPECT_EQ(quick_frames, full_frames);
  EXPECT_EQ(std::tie(quick.why, quick.pc, quick.sp, quick.fp),
            std::tie(full.why, full.pc, full.sp, full.fp));
}

Trace TraceOf(NativeUnwinder& unwinder, const Snapshot& snapshot) {
  ExpectSameAsLibunwind(unwinder, snapshot);
  Trace trace{};
  trace.end = unwinder.Unwind(snapshot.Stack(), trace.frames);
  for (const NativeUnwinder::Name& name : unwinder.Describe(trace.frames)) {
    trace.functions.push_back(name.function);
    trace.libraries.push_back(name.library);
  }
  return trace;
}

void OnNewThread(const std::function<void()>& work) { std::thread(work).join(); }

}  // namespace candor
