#pragma once

#include <cstdint>
#include <vector>

#include "src/analysis/edit/profile_builder.h"

namespace candor {

// A ProfileBuilder that throws as soon as the profile passes one of limits.h, and whose timeline
// grows to hold what is added.
class BoundedBuilder {
 public:
  uint32_t AddFunction(const Function& function);
  FrameId AddFrame(const Frame& frame);
  StackId Push(StackId caller, FrameId frame);
  uint32_t AddJvm(const Jvm& jvm);
  uint32_t AddThread(const Thread& thread);
  uint32_t AddLabels(const Labels& labels);
  uint32_t AddSample(const Sample& sample);
  void AddMoment(const Moment& moment);
  void AddSpan(const Span& span);

  // Makes the timeline reach over this period, and no finer than this step.
  void Cover(int64_t start_ns, int64_t end_ns, int64_t step_ns = 0);

  // Some samples have no time, so the profile will have no timeline.
  void ForgoTimeline() { has_timeline_ = false; }

  Profile Finish(Ledger ledger) &&;

 private:
  // Counts an entry of a table if `id` shows that it is new.
  uint32_t Count(uint32_t id, uint32_t& known, size_t text_size);

  ProfileBuilder builder_;
  std::vector<uint32_t> depths_ = {0};  // by stack
  uint32_t functions_ = 0;
  uint32_t jvms_ = 1;
  uint32_t threads_ = 0;
  uint32_t labels_ = 1;
  uint64_t text_size_ = 0;
  int64_t start_ns_ = INT64_MAX;
  bool has_timeline_ = true;
};

}  // namespace candor
