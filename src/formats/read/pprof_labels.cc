#include "src/formats/read/pprof_labels.h"

#include "src/formats/pprof/schema.h"
#include "src/formats/read/frame_text.h"
#include "src/formats/read/limits.h"

namespace candor {

void PprofLabels::Clear() {
  thread_name_ = 0;
  tid_ = 0;
  jvm_ = 0;
  pairs_.clear();
}

void PprofLabels::Read(std::string_view message) {
  using pprof::LabelField;
  const int64_t key_index = NumberIn(message, LabelField::kKey);
  const int64_t text = NumberIn(message, LabelField::kText);
  const std::string_view key = tables_.String(key_index);
  const bool names_thread =
      key == pprof::kThreadLabel || key == "thread_name" || key == "thread name";
  const bool is_programs = tables_.version != 0 ? NumberIn(message, LabelField::kIsPrograms) != 0
                                                : text != 0 && !names_thread;
  if (is_programs) {
    kLabelLimit.Check(pairs_.size() + 1);
    pairs_.emplace_back(key_index, text);
  } else if (names_thread) {
    thread_name_ = text;
  } else if (key == pprof::kTidLabel || key == "thread_id" || key == "thread id") {
    tid_ = NarrowOrZero(NumberIn(message, LabelField::kNumber));
  }
}

void PprofLabels::SetJvm(uint64_t number) {
  if (number >= jvms_.size()) RefusePprof("there is no JVM " + std::to_string(number));
  jvm_ = jvms_[number];
}

void PprofLabels::Fill(Sample& sample) {
  sample.thread = ThreadId();
  sample.labels = LabelsId();
}

uint32_t PprofLabels::ThreadId() {
  const std::tuple key(thread_name_, tid_, jvm_);
  if (const auto known = threads_.find(key); known != threads_.end()) return known->second;
  kTableLimit.Check(threads_.size() + 1);
  Thread thread{std::string(names_.Counted(tables_.String(thread_name_))), tid_, jvm_};
  if (tables_.version == 0) thread = ParseThread(thread.name).value_or(thread);
  return threads_[key] = builder_.AddThread(thread);
}

uint32_t PprofLabels::LabelsId() {
  if (const auto known = sets_.find(pairs_); known != sets_.end()) return known->second;
  kLabelLimit.Check(pairs_in_sets_ += pairs_.size());
  Labels labels;
  for (const auto& [key, value] : pairs_) {
    labels[std::string(names_.Counted(tables_.String(key)))] =
        names_.Counted(tables_.String(value));
  }
  return sets_[pairs_] = builder_.AddLabels(labels);
}

}  // namespace candor
