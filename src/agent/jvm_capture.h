#pragma once

#include <map>
#include <vector>

#include "src/agent/call_book.h"
#include "src/agent/jvm_recorder.h"
#include "src/agent/meter_book.h"
#include "src/agent/warnings.h"

namespace candor {

// One recording's share of a JvmRecorder: its profile in the processor, its meters and its
// warnings. For a Java thread.
class JvmCapture : public Capture {
 public:
  JvmCapture(JvmRecorder& recorder, Processor::ProfileId id, const Log& log)
      : recorder_(recorder), id_(id), log_(log), warnings_(log) {}
  ~JvmCapture() override;
  JvmCapture(const JvmCapture&) = delete;
  JvmCapture& operator=(const JvmCapture&) = delete;

  std::vector<Refusal> Start(const Options& options) override;
  void Stop() override;
  Profile Snapshot(const Query& query) override;
  void ConsumePeriod() override;
  TapId OpenTap() override;
  void CloseTap(TapId tap) override;

  // For the recorder.
  Processor::ProfileId Id() const { return id_; }
  const Options& Granted() const { return options_; }  // with only the events that the JVM gave
  MeterBook& TheMeters() { return meters_; }
  CallBook& TheCalls() { return calls_; }

  void NoteVitalsIfDue();
  // Keeps what the sources have to say of themselves, which they forget when they start again.
  void HearSources();

 private:
  Meters Elapsed();
  std::vector<Survivor> OwnSurvivors();
  std::vector<Warning> Verdicts();
  void CatchUp(int64_t least_age_ns);
  void ExamineHeap();
  bool KeepsVitals() const;
  void NoteVitals(bool with_resident);

  // In snapshots.cc.
  std::vector<Warning> VerdictsFor(const Query& query);
  void Account(Profile& profile, const Query& query, const Meters& elapsed, int64_t start_ns);
  void AddVitals(Ledger& ledger, const Query& query, int64_t start_ns) const;
  void DateTimeline(Timeline& timeline);

  JvmRecorder& recorder_;
  const Processor::ProfileId id_;
  const Log& log_;
  Options options_;
  Warnings warnings_;
  MeterBook meters_;
  CallBook calls_;
  std::map<Event, EventSource::Description> descriptions_;
  Warnings logged_{log_};  // of those that each snapshot works out anew
  std::vector<Survivor> survivors_at_stop_;
  std::vector<Warning> verdicts_at_stop_;
  std::optional<Holdings::Walk> heap_walk_;
  Vitals vitals_;
  int64_t vitals_at_ns_ = 0;
  bool is_running_ = false;
  int64_t started_ns_ = 0;
  int64_t stopped_ns_ = 0;
  int64_t epoch_offset_ns_ = 0;
  TapId last_tap_ = kPeriodTap;
};

}  // namespace candor
