#include "src/formats/read/bounded_builder.h"

#include <algorithm>
#include <utility>

#include "src/formats/read/limits.h"

namespace candor {

uint32_t BoundedBuilder::Count(uint32_t id, uint32_t& known, size_t text_size) {
  if (id == known) {
    kTableLimit.Check(++known);
    kNameLimit.Check(text_size_ += text_size);
  }
  return id;
}

uint32_t BoundedBuilder::AddFunction(const Function& function) {
  return Count(builder_.AddFunction(function), functions_,
               function.name.size() + function.signature.size());
}

FrameId BoundedBuilder::AddFrame(const Frame& frame) {
  const FrameId id = builder_.AddFrame(frame);
  kTableLimit.Check(builder_.Frames().size());
  return id;
}

StackId BoundedBuilder::Push(StackId caller, FrameId frame) {
  const StackId stack = builder_.Stacks().Push(caller, frame);
  if (stack == depths_.size()) {
    depths_.push_back(depths_[caller] + 1);
    kDepthLimit.Check(depths_.back());
    kTreeLimit.Check(stack);
  }
  return stack;
}

uint32_t BoundedBuilder::AddJvm(const Jvm& jvm) {
  size_t size = jvm.host.size() + jvm.main.size() + jvm.version.size() + jvm.collector.size();
  for (const std::string& flag : jvm.flags) size += sizeof(std::string) + flag.size();
  const uint32_t id = Count(builder_.AddJvm(jvm), jvms_, size);
  kJvmLimit.Check(id);
  return id;
}

uint32_t BoundedBuilder::AddThread(const Thread& thread) {
  return Count(builder_.AddThread(thread), threads_, thread.name.size());
}

uint32_t BoundedBuilder::AddLabels(const Labels& labels) {
  size_t size = 0;
  for (const auto& label : labels) size += sizeof(label) + label.first.size() + label.second.size();
  return Count(builder_.AddLabels(labels), labels_, size);
}

uint32_t BoundedBuilder::AddSample(const Sample& sample) {
  const uint32_t id = builder_.AddSample(sample);
  kRowLimit.Check(builder_.SampleRows());
  return id;
}

void BoundedBuilder::AddMoment(const Moment& moment) {
  Timeline& times = builder_.Times();
  kMomentLimit.Check(times.moments.size() + times.spans.size() + 1);
  times.moments.push_back(moment);
  Cover(moment.time_ns, moment.time_ns);
}

void BoundedBuilder::AddSpan(const Span& span) {
  Timeline& times = builder_.Times();
  kMomentLimit.Check(times.moments.size() + times.spans.size() + 1);
  times.spans.push_back(span);
}

void BoundedBuilder::Cover(int64_t start_ns, int64_t end_ns, int64_t step_ns) {
  Timeline& times = builder_.Times();
  times.start_ns = start_ns_ = std::min(start_ns_, start_ns);
  times.end_ns = std::max(times.end_ns, end_ns);
  times.step_ns = std::max(times.step_ns, step_ns);
}

Profile BoundedBuilder::Finish(Ledger ledger) && {
  if (!has_timeline_ || !builder_.Times().IsKnown()) builder_.Times() = {};
  return std::move(builder_).Finish(std::move(ledger));
}

}  // namespace candor
