#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "src/profile/event.h"
#include "src/profile/jvm.h"
#include "src/profile/ledger.h"
#include "src/profile/stack_tree.h"
#include "src/profile/timeline.h"

// A profile as plain data. Names are whatever the program chose: each format makes them safe.
namespace candor {

enum class FrameKind : uint8_t {
  kJava,  // not known to be any of the next four
  kInterpreted,
  kC1,
  kC2,
  kInlined,
  kStub,  // other code that the JVM generated
  kNative,
  kJvm,     // native, in libjvm
  kClass,   // the leaf of an allocation
  kMarker,  // not a real frame; its name is in brackets
  kKernel,
};

struct Function {
  std::string name;  // java/util/HashMap.put
  std::string signature{};

  bool operator==(const Function&) const = default;
};

struct Frame {
  uint32_t function;
  int32_t line;  // zero if unknown
  FrameKind kind;
  Reason reason = Reason::kNone;  // of a marker that stands for missing frames
};

struct Thread {
  std::string name;
  int32_t tid;
  uint32_t jvm = 0;
};

// What the program said that a thread was working on: values by key.
using Labels = std::map<std::string, std::string>;

// All samples of one event, thread, stack and set of labels. An empty stack means that the thread
// had no frames to show.
struct Sample {
  Event event;
  uint32_t thread;
  StackId stack;
  int64_t count = 0;
  int64_t weight = 0;  // in the event's unit
  double objects = 0;  // the objects, or the waits for a lock, that it stands for
  uint32_t labels = 0;
};

struct Profile {
  std::vector<Function> functions;
  std::vector<Frame> frames;
  StackTree stacks;
  std::vector<Jvm> jvms{Jvm()};  // the first is for threads whose JVM is not known
  std::vector<Thread> threads;
  std::vector<Labels> labels{Labels()};  // the first is empty
  std::vector<Sample> samples;
  Timeline timeline;
  Ledger ledger;
};

// Takes those samples and their moments out, and leaves the tables and the ledger as they are.
template <typename Predicate>
void EraseSamples(Profile& profile, Predicate is_unwanted) {
  constexpr uint32_t kGone = UINT32_MAX;
  std::vector<uint32_t> places;
  places.reserve(profile.samples.size());
  uint32_t kept = 0;
  for (const Sample& sample : profile.samples)
    places.push_back(is_unwanted(sample) ? kGone : kept++);
  std::erase_if(profile.samples, is_unwanted);
  for (Moment& moment : profile.timeline.moments) moment.sample = places[moment.sample];
  std::erase_if(profile.timeline.moments,
                [](const Moment& moment) { return moment.sample == kGone; });
}

}  // namespace candor
