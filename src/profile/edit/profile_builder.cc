#include "src/profile/edit/profile_builder.h"

#include <stdexcept>

namespace candor {
namespace {

constexpr const char* kOverflow = "the values add up to more than 64 bits can hold";

}  // namespace

int64_t CheckedSum(int64_t a, int64_t b) {
  if (__builtin_add_overflow(a, b, &a)) throw std::runtime_error(kOverflow);
  return a;
}

int64_t CheckedProduct(int64_t a, int64_t b) {
  if (__builtin_mul_overflow(a, b, &a)) throw std::runtime_error(kOverflow);
  return a;
}

size_t ProfileBuilder::Hash::operator()(const Key& key) const {
  return MixBits{}(MixBits{}((uint64_t{key[0]} << 32) | key[1]) + key[2]);
}

size_t ProfileBuilder::Hash::operator()(const ThreadKey& key) const {
  return std::hash<std::string>{}(key.first) ^ MixBits {}(key.second);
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
      {static_cast<uint32_t>(frame.kind), static_cast<uint32_t>(frame.line), frame.function});
  if (id == profile_.frames.size()) profile_.frames.push_back(frame);
  return id;
}

uint32_t ProfileBuilder::AddThread(const Thread& thread) {
  const uint32_t id = threads_.Intern({thread.name, thread.tid});
  if (id == profile_.threads.size()) profile_.threads.push_back(thread);
  return id;
}

void ProfileBuilder::AddSample(const Sample& sample) {
  const auto event = static_cast<uint32_t>(sample.event);
  counts_.at(event) = CheckedSum(counts_.at(event), sample.count);
  weights_.at(event) = CheckedSum(weights_.at(event), sample.weight);
  const uint32_t id = samples_.Intern({event, sample.thread, sample.stack});
  if (id == profile_.samples.size()) {
    profile_.samples.push_back(sample);
    return;
  }
  Sample& row = profile_.samples[id];
  row.count += sample.count;
  row.weight += sample.weight;
  row.objects += sample.objects;
}

Profile ProfileBuilder::Finish(Ledger ledger) && {
  profile_.functions = functions_.Values();
  profile_.ledger = std::move(ledger);
  return std::move(profile_);
}

}  // namespace candor
