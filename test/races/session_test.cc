#include <atomic>
#include <thread>

#include "src/agent/errand.h"
#include "src/record/mailbox.h"
#include "src/ringbuffer/doorbell.h"
#include "test/unit/session_fixture.h"

namespace candor {
namespace {

using namespace std::chrono_literals;

// As in the agent: other threads send errands, and one thread runs those and the session's timer.
class SessionRaces : public SessionTest {
 protected:
  void Control(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      for (std::shared_ptr<Errand> errand; errands_.Take(errand);) errand->Run();
      Pass(10s);
      doorbell_.Wait(1ms);
    }
  }

  void OnControlThread(std::function<void()> work, std::chrono::nanoseconds patience = 30s) {
    const auto errand = std::make_shared<Errand>(std::move(work));
    errands_.Post(errand);
    doorbell_.Ring();
    errand->Await(patience);
  }

  Mailbox<std::shared_ptr<Errand>> errands_;
  Doorbell doorbell_;
};

TEST_F(SessionRaces, CommandsBesideALoopsTimerWriteEachSampleOnce) {
  Launch("a-%n.collapsed,loop=1s");
  int samples = 0;  // only errands count them
  {
    const std::jthread control([this](const std::stop_token& stop) { Control(stop); });
    const auto ask = [&](const std::string& request) {
      OnControlThread([&] {
        const size_t running = recorder_.Running();
        Ask(request);
        samples += recorder_.Running() > running ? 1 : 0;
      });
    };
    const auto sample = [&] {
      recorder_.Sample();
      samples += static_cast<int>(recorder_.Running());
    };
    std::vector<std::jthread> clients;
    for (const char* const request : {"start", "stop", "status", "dump"}) {
      clients.emplace_back([&, request] {
        for (int i = 0; i < 50; ++i) {
          ask(request);
          OnControlThread(sample);
          // One who gives up at once races with the errand's beginning.
          try {
            OnControlThread([this] { Ask("stats"); }, 0s);
          } catch (const std::runtime_error&) {
            continue;
          }
        }
      });
    }
    clients.clear();
    ask("stop");
  }
  int written = 0;
  for (const std::string& name : folder_.Names()) {
    const std::string text = ReadFile(folder_ / name);
    if (!text.empty()) written += std::stoi(text.substr(text.rfind(' ')));
  }
  EXPECT_GT(samples, 0);
  EXPECT_EQ(written, samples);
}

}  // namespace
}  // namespace candor
