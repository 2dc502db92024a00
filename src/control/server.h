#pragma once

#include <array>
#include <chrono>
#include <functional>
#include <list>
#include <string>
#include <string_view>

#include "src/control/command.h"
#include "src/control/descriptor.h"

namespace candor {

// Serves one request a connection, never waiting on any one client. A request ends at a line end,
// at end of file or after 50 ms of silence, since honest-profiler's clients send no line end.
//
// On plain sockets, so that each is close-on-exec from its first moment. Interrupt is for any
// thread and the rest for one.
class Server {
 public:
  using Clock = std::chrono::steady_clock;
  using Handler = std::function<std::string(std::string_view request, Origin)>;

  static constexpr size_t kLongestRequest = 4096;
  static constexpr size_t kMostClients = 32;

  Server();

  // Replaces that origin's listener.
  void Listen(Origin origin, Descriptor listener) { ListenerFor(origin) = std::move(listener); }

  // Waits until something happens, or the deadline, and deals with it.
  void Serve(Clock::time_point deadline, const Handler& handler);
  void Interrupt();

 private:
  struct Client {
    // After the reply it lingers: closing on unread input would reset the connection, and lose it.
    enum class State : uint8_t { kReading, kWriting, kLingering, kDone };

    Descriptor socket;
    Origin origin;
    Clock::time_point deadline;
    Clock::time_point request_deadline;
    State state = State::kReading;
    std::string text{};  // the request, then the reply
    size_t sent = 0;
  };

  Descriptor& ListenerFor(Origin origin) { return listeners_.at(static_cast<size_t>(origin)); }
  void Accept(Origin origin);
  static void Read(Client& client, const Handler& handler);
  static void Reply(Client& client, std::string reply);
  static void Write(Client& client);
  static void Linger(Client& client);
  void LimitUnsentReplies();

  std::array<Descriptor, 2> listeners_{Descriptor(), Descriptor()};
  Descriptor interrupt_;
  Clock::time_point accept_again_at_;
  std::list<Client> clients_;  // oldest first
};

}  // namespace candor
