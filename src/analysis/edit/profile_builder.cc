#include "src/analysis/edit/profile_builder.h"

#include <algorithm>
#include <stdexcept>

namespace candor {

size_t ProfileBuilder::Hash::operator()(const Key& key) const {
  return MixBits{}(MixBits{}((uint64_t{key[0]} << 32) | key[1]) + (uint64_t{key[3]} << 32) +
                   key[2]);
}

size_t ProfileBuilder::Hash::operator()(const ThreadKey& key) const {
  const auto& [name, tid, jvm] = key;
  return std::hash<std::string>{}(name) ^ MixBits {}((uint64_t{jvm} << 32) + tid);
}

size_t ProfileBuilder::Hash::operator()(const Function& function) const {
  const std::hash<std::string> hash;
  return hash(function.name) ^ MixBits {}(hash(function.signature));
}

uint32_t ProfileBuilder::AddFunction(const Function& function) {
  return functions_.Intern(function);
}

FrameId ProfileBuilder::AddFrame(const Frame& frame) {
  const FrameId id = frames_.Intern(
      {static_cast<uint32_t>(frame.kind), static_cast<uint32_t>(frame.line), frame.function, 0});
  if (id < profile_.frames.size()) return id;
  profile_.frames.push_back(frame);
  if (frame.kind == FrameKind::kMarker)
    profile_.frames.back().reason = ReasonOfMarker(functions_[frame.function].name);
  return id;
}

uint32_t ProfileBuilder::AddJvm(const Jvm& jvm) {
  const auto [entry, is_new] = jvms_.try_emplace(jvm.Identity(), profile_.jvms.size());
  if (is_new) profile_.jvms.push_back(jvm);
  profile_.jvms[entry->second].own_packages.insert(jvm.own_packages.begin(),
                                                   jvm.own_packages.end());
  return entry->second;
}

uint32_t ProfileBuilder::AddThread(const Thread& thread) {
  const uint32_t id = threads_.Intern({thread.name, thread.tid, thread.jvm});
  if (id == profile_.threads.size()) profile_.threads.push_back(thread);
  return id;
}

uint32_t ProfileBuilder::AddLabels(const Labels& labels) {
  const auto [entry, is_new] = labels_.try_emplace(labels, profile_.labels.size());
  if (is_new) profile_.labels.push_back(labels);
  return entry->second;
}

uint32_t ProfileBuilder::AddSample(const Sample& sample) {
  const auto event = static_cast<uint32_t>(sample.event);
  counts_.at(event) = CheckedSum(counts_.at(event), sample.count);
  weights_.at(event) = CheckedSum(weights_.at(event), sample.weight);
  if ((objects_.at(event) += sample.objects) >= 0x1p63) throw std::runtime_error(kOverflow);
  const uint32_t id = samples_.Intern({event, sample.thread, sample.stack, sample.labels});
  if (id == profile_.samples.size()) {
    profile_.samples.push_back(sample);
    return id;
  }
  Sample& row = profile_.samples[id];
  row.count += sample.count;
  row.weight += sample.weight;
  row.objects += sample.objects;
  return id;
}

uint32_t ProfileBuilder::AddSampleAt(int64_t time_ns, const Sample& sample) {
  if (sample.count > UINT32_MAX) throw std::runtime_error("over 4 billion samples at one time");
  const uint32_t id = AddSample(sample);
  Times().moments.push_back(
      {time_ns, id, static_cast<uint32_t>(sample.count), sample.weight, sample.objects});
  return id;
}

Profile ProfileBuilder::Finish(Ledger ledger) && {
  profile_.functions = functions_.Values();
  profile_.ledger = std::move(ledger);
  std::ranges::stable_sort(Times().moments, {}, &Moment::time_ns);
  // The files of one recording's several events each list its spans.
  std::vector<Span>& spans = Times().spans;
  std::ranges::sort(spans);
  spans.erase(std::unique(spans.begin(), spans.end()), spans.end());
  int64_t total_ns = 0;
  for (const Span& span : spans) total_ns = CheckedSum(total_ns, span.duration_ns);
  return std::move(profile_);
}

}  // namespace candor
