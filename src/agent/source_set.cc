#include "src/agent/source_set.h"

#include <algorithm>
#include <stdexcept>

#include "src/options/text.h"
#include "src/sources/registry.h"

namespace candor {

void SourceSet::Fill(SourceHost& host) {
  for (const SourceMaker make : SourceRegistry()) {
    Slot& slot = slots_.emplace_back(make(host), log_);
    by_event_.at(static_cast<size_t>(slot.source->TheEvent())) = &slot;
  }
  if (slots_.size() != kEvents.size()) throw std::logic_error("each event needs one source");
}

std::string SourceSet::Admit(Event event, const SamplingOptions& options) {
  if (std::string why = Of(event).WhyNot(options); !why.empty()) return why;
  SamplingOptions alone = options;
  alone.events = {event};
  for (const Slot& slot : slots_) {
    const std::string why = slot.source->IsWanted(alone) ? slot.source->Claim() : "";
    if (!why.empty()) return Quoted(InfoOf(event).name) + " cannot run, as " + why;
  }
  return "";
}

std::vector<Warning> SourceSet::WarningsFor(const SamplingOptions& options) const {
  std::vector<Warning> all;
  for (const Slot& slot : slots_) {
    if (slot.source->IsWanted(options))
      std::ranges::move(slot.warnings.All(), std::back_inserter(all));
  }
  return all;
}

void SourceSet::Stop(JNIEnv* jni, const EventSource::Change& change,
                     const std::function<void()>& hear) {
  for (auto slot = slots_.rbegin(); slot != slots_.rend(); ++slot) {
    const bool is_wanted = slot->source->IsWanted(change.after);
    if (is_wanted && !(slot->is_running && slot->source->MustRestart(change))) continue;
    slot->is_running = false;
    log_.Guard([&] { slot->source->Stop(jni, is_wanted); });
  }
  hear();
  for (Slot& slot : slots_) {
    if (!slot.is_running) slot.warnings.Clear();
  }
}

void SourceSet::Start(JNIEnv* jni, const SamplingOptions& options,
                      const std::function<void(bool)>& watch_threads) {
  std::vector<Slot*> starting;
  try {
    bool needs_threads = false;
    for (Slot& slot : slots_) {
      if (slot.is_running || !slot.source->IsWanted(options)) continue;
      starting.push_back(&slot);
      needs_threads |= slot.source->Prepare(options);
    }
    watch_threads(needs_threads);
    for (Slot* const slot : starting) slot->source->Start(jni, options);
    for (Slot& slot : slots_) {
      if (slot.is_running) slot.source->Adapt(jni, options);
    }
  } catch (const std::exception&) {
    for (auto slot = starting.rbegin(); slot != starting.rend(); ++slot)
      log_.Guard([&] { (*slot)->source->Stop(jni, false); });
    throw;
  }
  for (Slot* const slot : starting) slot->is_running = true;
}

}  // namespace candor
