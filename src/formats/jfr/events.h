#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "src/formats/jfr/bytes.h"
#include "src/formats/jfr/constants.h"
#include "src/formats/jfr/parts.h"
#include "src/profile/profile.h"

namespace candor::jfr {

// The events of one chunk, with the fields that metadata.cc declares. Their clock ticks in
// nanoseconds since 1970, since the JDK reads every chunk by the first one's clock.
class Events {
 public:
  Events(const Profile& profile, Constants& constants);

  // The ledger, and the settings by which tools know what was recorded and how often.
  void AddAccount(const Ledger& ledger);
  void AddJvms();

  // For a periodic event, the count is in intervals.
  void AddPart(const Part& part);
  void AddPause(const Span& pause, uint32_t number);

  const Bytes& Records() const { return records_; }

 private:
  // What all the events of a sample share.
  struct Subject {
    Type type;
    Key thread;
    Key stack;
    Key detail;          // the thread's state, or the sample's subject
    std::string text{};  // the subject, for the JDK's types that have it as a string
  };

  std::vector<Type> TypesOf(Event event) const;
  Subject Describe(const Sample& sample);
  void AddSetting(Type type, std::string_view name, std::string_view value);
  void AddOwn(const Part& part, int64_t duration_ns, const Subject& subject);
  void AddWaits(const Part& part, const Subject& subject);
  void CountRepeats(int64_t count);

  const Profile& profile_;
  Constants& constants_;
  std::vector<std::optional<Subject>> subjects_;  // by sample
  int64_t repeats_ = 0;
  Bytes records_;
};

}  // namespace candor::jfr
