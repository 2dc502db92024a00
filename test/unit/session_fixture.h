#pragma once

#include <gmock/gmock.h>

#include <map>
#include <set>

#include "src/agent/session.h"
#include "test/support/folder.h"

namespace candor {

// Each start, and each call of Sample, adds one sample of each event, on a thread named as the
// event.
class FakeRecorder : public Recorder {
 public:
  std::unique_ptr<Capture> NewCapture() override { return std::make_unique<FakeCapture>(*this); }
  std::optional<std::chrono::nanoseconds> Tick() override { return std::nullopt; }
  void DumpHeap(const std::string& path) override { WriteFile(path, "heap"); }

  void Sample() {
    for (FakeCapture* const capture : running_) capture->Sample();
  }
  size_t Running() const { return running_.size(); }
  int OpenTaps() const { return open_taps_; }

 private:
  class FakeCapture : public Capture {
   public:
    explicit FakeCapture(FakeRecorder& recorder) : recorder_(recorder) {}
    ~FakeCapture() override { recorder_.running_.erase(this); }
    FakeCapture(const FakeCapture&) = delete;
    FakeCapture& operator=(const FakeCapture&) = delete;

    std::vector<Refusal> Start(const Options& options) override {
      taps_[kWholeTap] += 0;
      taps_[kPeriodTap] = 0;
      events_ = options.events;
      recorder_.running_.insert(this);
      Sample();
      return {};
    }
    void Stop() override { recorder_.running_.erase(this); }

    Profile Snapshot(const Query& query) override {
      Profile profile;
      const int64_t count = taps_.at(query.tap);
      for (const EventInfo& info : kEvents)
        profile.threads.push_back({std::string(info.name), static_cast<int>(info.event) + 1});
      for (const Event event : events_) {
        if (!query.Wants(event)) continue;
        profile.ledger.events.push_back(
            {.event = event, .interval = 1, .whole = count, .sampled_total = count});
        profile.samples.push_back(
            {event, static_cast<uint32_t>(event), StackTree::kEmpty, count, count});
      }
      return profile;
    }
    void ConsumePeriod() override { taps_[kPeriodTap] = 0; }
    TapId OpenTap() override {
      ++recorder_.open_taps_;
      return taps_.emplace(++last_tap_, 0).first->first;
    }
    void CloseTap(TapId tap) override {
      recorder_.open_taps_ -= static_cast<int>(taps_.erase(tap));
    }

    void Sample() {
      for (auto& [tap, count] : taps_) ++count;
    }

   private:
    FakeRecorder& recorder_;
    std::vector<Event> events_;
    std::map<TapId, int64_t> taps_;
    TapId last_tap_ = kPeriodTap;
  };

  std::set<FakeCapture*> running_;
  int open_taps_ = 0;
};

class SessionTest : public testing::Test {
 protected:
  void Launch(const std::string& options) {
    session_.emplace(ParseOptions("file=" + folder_ / options, Scope::kLaunch), recorder_, log_);
  }

  std::string Ask(const std::string& request) {
    try {
      return session_->Execute(ParseCommand(request, ""));
    } catch (const std::exception& error) {
      return std::string("error: ") + error.what();
    }
  }

  void Do(std::initializer_list<const char*> requests) {
    for (const char* request : requests) EXPECT_EQ(Ask(request), "") << request;
  }

  void Pass(Session::Clock::duration time) {
    session_->Tick(Session::Clock::now() + (passed_ += time));
  }

  Session::Clock::duration passed_{};
  const Folder folder_;
  FakeRecorder recorder_;
  const Log log_{"", LogLevel::kOff};
  std::optional<Session> session_;
};

}  // namespace candor
