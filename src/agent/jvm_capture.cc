#include "src/agent/jvm_capture.h"

#include <algorithm>
#include <utility>

#include "src/agent/combined_options.h"
#include "src/profile/ledger_sum.h"

namespace candor {
namespace {

Processor::Settings ProcessorSettings(const Options& options) {
  Processor::Settings settings{static_cast<size_t>(options.memory), {}, {}};
  settings.keeps_calls = options.Traces();
  if (options.window) settings.window_ns = options.window->count();
  if (options.WritesInPieces()) {
    const bool needs_times =
        options.streams || DetailFor(options.FileFormat()) == Query::Detail::kTimes;
    settings.period_step_ns = needs_times ? Journal::kExact : Journal::kTimeless;
  }
  return settings;
}

}  // namespace

JvmCapture::~JvmCapture() {
  log_.Guard([&] { JvmCapture::Stop(); });
  log_.Guard([&] { recorder_.TheProcessor().Drop(id_); });
}

std::vector<Capture::Refusal> JvmCapture::Start(const Options& options) {
  std::vector<Refusal> refusals;
  Options granted = options;
  std::erase_if(granted.events, [&](Event event) {
    const std::string why = recorder_.Sources().Admit(event, options);
    if (!why.empty()) refusals.push_back({event, options.IsOptional(event) ? "" : why});
    return !why.empty();
  });
  if (granted.events.empty()) return refusals;

  options_ = std::move(granted);
  is_running_ = true;
  heap_walk_.reset();
  try {
    for (const Refusal& refusal : refusals) {
      if (refusal.why.empty()) continue;
      warnings_.Add({"unavailable_event", refusal.why + "; the other events go on",
                     InfoOf(refusal.event).name});
    }
    for (const Warning& warning : options_.unheeded) warnings_.Add(warning);
    for (const Warning& caveat : recorder_.Caveats(options_)) warnings_.Add(caveat);
    if (options_.WritesInPieces()) calls_.Open(kPeriodTap);
    started_ns_ = recorder_.Join(*this, ProcessorSettings(options_));
    for (const Warning& warning : OverruledChoices(options_, recorder_.Sampling()))
      warnings_.Add(warning);
    meters_.Start(recorder_.ReadMeters(options_), options_.window ? options_.window->count() : 0);
    recorder_.Pauses().Start();  // only now, so that its pauses lie within the recording's time
  } catch (const std::exception&) {
    Stop();
    throw;
  }
  return refusals;
}

void JvmCapture::Stop() {
  if (!std::exchange(is_running_, false)) return;
  if (started_ns_ != 0) {
    if (options_.examines && !options_.holders) log_.Guard([&] { ExamineHeap(); });
    log_.Guard([&] { CatchUp(0); });
    log_.Guard([&] { NoteVitals(true); });
  }
  for (const Event event : options_.holders ? options_.events : std::vector<Event>()) {
    log_.Guard([&] {
      if (auto walk = recorder_.SourceOf(event).SeekHolders(recorder_.CurrentJni(),
                                                            options_.holders->count()))
        heap_walk_ = walk;
    });
  }
  stopped_ns_ = NowNs();
  recorder_.Leave(*this, [&] {
    log_.Guard([&] { survivors_at_stop_ = OwnSurvivors(); });
    log_.Guard([&] {
      verdicts_at_stop_ = Verdicts();
      for (const Warning& verdict : verdicts_at_stop_) logged_.Add(verdict);
    });
    log_.Guard([&] { meters_.Stop(recorder_.ReadMeters(options_)); });
  });
}

// Only if there may be a leak that no collection has settled.
void JvmCapture::ExamineHeap() {
  constexpr ptrdiff_t kFewestObjects = 10;
  constexpr int64_t kFewestClasses = 100;
  const int64_t lately_ns = NowNs() - (NowNs() - started_ns_) / 4;
  const auto is_in_doubt = [&](const Survivor& one) {
    return InfoOf(one.event).HasSubject() && !one.is_proved && one.born_ns < lately_ns;
  };
  if (recorder_.IsJvmEnding() || !options_.Has(Event::kLive)) return;
  const Vitals::Series& classes = vitals_.Of("classes");
  const bool has_new_classes =
      !classes.empty() && classes.back().value - classes.front().value >= kFewestClasses;
  if (recorder_.Pauses().LastCollectionNs() < lately_ns || has_new_classes ||
      std::ranges::count_if(OwnSurvivors(), is_in_doubt) >= kFewestObjects)
    recorder_.Examiner().Examine(recorder_.CurrentJni());
}

void JvmCapture::CatchUp(int64_t least_age_ns) {
  JNIEnv* const jni = recorder_.CurrentJni();
  for (const Event event : options_.events) recorder_.SourceOf(event).CatchUp(jni, least_age_ns);
  if (least_age_ns == 0) recorder_.TheWatch().survey.CatchUp(jni);
  recorder_.Pauses().Poll();
}

bool JvmCapture::KeepsVitals() const {
  return std::ranges::any_of(options_.events, [](Event event) { return InfoOf(event).has_vitals; });
}

void JvmCapture::NoteVitalsIfDue() {
  constexpr int64_t kEveryNs = 1'000'000'000;
  if (NowNs() - vitals_at_ns_ >= kEveryNs) log_.Guard([&] { NoteVitals(vitals_at_ns_ == 0); });
}

void JvmCapture::NoteVitals(bool with_resident) {
  if (!KeepsVitals()) return;
  vitals_at_ns_ = NowNs();
  const Jvm& jvm = recorder_.Facts().Get();
  VitalsReader::Reading reading =
      recorder_.TheVitals().Read(recorder_.CurrentJni(), jvm.cpu_limit_millicores > 0);
  if (with_resident) recorder_.TheVitals().AddResident(reading);
  vitals_.jvm_start_ns = jvm.start_ns;
  const int64_t time_ns = ReadClockNs(CLOCK_REALTIME);
  for (const auto& [name, value] : reading) vitals_.Note(name, {time_ns, value});
}

std::vector<Survivor> JvmCapture::OwnSurvivors() {
  std::vector<Survivor> survivors;
  for (const Event event : options_.events) {
    std::ranges::move(recorder_.SourceOf(event).Survivors(recorder_.CurrentJni()),
                      std::back_inserter(survivors));
  }
  std::erase_if(survivors, [&](const Survivor& one) { return one.born_ns < started_ns_; });
  return survivors;
}

std::vector<Warning> JvmCapture::Verdicts() {
  std::vector<Warning> all;
  for (const Event event : options_.events)
    std::ranges::move(recorder_.SourceOf(event).Verdicts(recorder_.CurrentJni()),
                      std::back_inserter(all));
  return all;
}

void JvmCapture::HearSources() {
  for (const Warning& warning : recorder_.WarningsFor(options_)) warnings_.Keep(warning);
  for (const Event event : options_.events) {
    const EventSource::Description now = recorder_.SourceOf(event).Describe();
    EventSource::Description& all = descriptions_.try_emplace(event, now).first->second;
    all.stretched_at_ns =
        recorder_.SourceOf(InfoOf(event).origin.value_or(event)).Describe().stretched_at_ns;
    all.peak_interval = std::max(all.peak_interval, now.peak_interval);
    JoinEngines(all.engine, now.engine);
  }
}

void JvmCapture::ConsumePeriod() {
  recorder_.TheProcessor().Consume(id_, kPeriodTap);
  meters_.ConsumePeriod();
  calls_.ConsumePeriod();
}

TapId JvmCapture::OpenTap() {
  const TapId tap = ++last_tap_;
  const Meters elapsed = Elapsed();
  recorder_.TheProcessor().Open(id_, tap);
  meters_.Open(tap, elapsed);
  recorder_.ShareOutCalls();
  calls_.Open(tap);
  return tap;
}

void JvmCapture::CloseTap(TapId tap) {
  recorder_.TheProcessor().Close(id_, tap);
  meters_.Close(tap);
  calls_.Close(tap);
}

Meters JvmCapture::Elapsed() {
  return meters_.Elapsed(is_running_ ? recorder_.ReadMeters(options_) : Meters());
}

}  // namespace candor
