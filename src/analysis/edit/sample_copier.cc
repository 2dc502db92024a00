#include "src/analysis/edit/sample_copier.h"

#include <algorithm>

namespace candor {

SampleCopier::SampleCopier(const Profile& from, ProfileBuilder& to)
    : from_(from),
      to_(to),
      frames_(from.frames.size(), kNotYet),
      stacks_(from.stacks.Size(), kNotYet),
      labels_(from.labels.size(), kNotYet) {
  stacks_[StackTree::kEmpty] = StackTree::kEmpty;
  for (const Jvm& jvm : from.jvms) jvms_.push_back(to.AddJvm(jvm));
}

FrameId SampleCopier::CopyFrame(FrameId frame) {
  if (frames_[frame] == kNotYet) {
    Frame copy = from_.frames[frame];
    copy.function = to_.AddFunction(from_.functions[copy.function]);
    frames_[frame] = to_.AddFrame(copy);
  }
  return frames_[frame];
}

StackId SampleCopier::CopyStack(StackId stack) {
  for (; stacks_[stack] == kNotYet; stack = from_.stacks.Caller(stack)) pending_.push_back(stack);
  StackId copy = stacks_[stack];
  for (; !pending_.empty(); pending_.pop_back()) {
    copy = to_.Stacks().Push(copy, CopyFrame(from_.stacks.Leaf(pending_.back())));
    stacks_[pending_.back()] = copy;
  }
  return copy;
}

uint32_t SampleCopier::CopyThread(Thread thread) {
  thread.jvm = jvms_[thread.jvm];
  return to_.AddThread(thread);
}

Sample SampleCopier::Translate(Sample sample) {
  sample.thread = CopyThread(from_.threads[sample.thread]);
  sample.stack = CopyStack(sample.stack);
  uint32_t& labels = labels_[sample.labels];
  if (labels == kNotYet) labels = to_.AddLabels(from_.labels[sample.labels]);
  sample.labels = labels;
  return sample;
}

void SampleCopier::CopyTimeline(const std::vector<uint32_t>& rows) {
  const Timeline& part = from_.timeline;
  if (!part.IsKnown()) return;
  Timeline& times = to_.Times();
  times.start_ns = times.IsKnown() ? std::min(times.start_ns, part.start_ns) : part.start_ns;
  times.end_ns = std::max(times.end_ns, part.end_ns);
  times.step_ns = std::max(times.step_ns, part.step_ns);
  times.spans.insert(times.spans.end(), part.spans.begin(), part.spans.end());
  for (Moment moment : part.moments) {
    moment.sample = rows[moment.sample];
    if (moment.sample != kLeftOut) times.moments.push_back(moment);
  }
}

}  // namespace candor
