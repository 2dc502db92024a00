#pragma once

#include <array>
#include <chrono>
#include <functional>
#include <list>
#include <optional>
#include <string>
#include <string_view>

#include "src/base/descriptor.h"
#include "src/server/command.h"

namespace candor {

inline constexpr std::string_view kNotForStrangers =
    "only the JVM's user and root are served; for others, start the agent with tokenfile=PATH";

// Serves one request a connection, never waiting on any one client. A request ends at a line end,
// at end of file or after 50 ms of silence, since honest-profiler's clients send no line end. One
// from the web ends at an empty line.
//
// On plain sockets, so that each is close-on-exec from its first moment. Interrupt is for any
// thread and the rest for one.
class Server {
 public:
  using Clock = std::chrono::steady_clock;
  using ClientId = uint64_t;
  struct Request {
    std::string_view text;
    Origin origin;
    ClientId client;
    bool is_from_stranger;  // not known to be of this process's user, or of root
  };
  // Gives the reply, or else the client waits for an Answer.
  using Handler = std::function<std::optional<std::string>(const Request&)>;

  static constexpr size_t kLongestRequest = 4096;
  static constexpr size_t kLongestHttpHead = 16384;  // a longer one reaches the handler cut short
  static constexpr size_t kMostClients = 32;         // of each origin

  // Without `asks_for_users`, no client is a stranger.
  explicit Server(bool asks_for_users = false);

  // Replaces that origin's listener.
  void Listen(Origin origin, Descriptor listener) { ListenerFor(origin) = std::move(listener); }

  // Waits until something happens, or the deadline, and deals with it.
  void Serve(Clock::time_point deadline, const Handler& handler);
  void Interrupt();

  // Whether a request is being read or a reply written.
  bool IsInExchange() const;

  // For a client that waits. It does so until it leaves or has its Answer, before which it can be
  // sent more and can say more.
  bool IsWaiting(ClientId id) const { return Waiting(id) != clients_.end(); }
  bool HasSaidMore(ClientId id) const { return IsWaiting(id) && Waiting(id)->has_said_more; }
  bool IsBehind(ClientId id) const { return IsWaiting(id) && !Waiting(id)->text.empty(); }
  void Send(ClientId id, std::string_view text);
  void Answer(ClientId id, std::string reply);

  // Goes on with the replies under way until they are out, or the deadline.
  void FinishReplies(Clock::time_point deadline);

 private:
  struct Client {
    // After the reply it lingers: closing on unread input would reset the connection, and lose it.
    enum class State : uint8_t { kReading, kWaiting, kWriting, kLingering, kDone };

    Descriptor socket;
    Origin origin;
    ClientId id;
    Clock::time_point deadline;
    Clock::time_point request_deadline;
    State state = State::kReading;
    std::string text{};  // the request, then the reply
    size_t sent = 0;
    bool is_stranger = false;
    bool has_said_more = false;
  };

  std::list<Client>::const_iterator Waiting(ClientId id) const;
  Descriptor& ListenerFor(Origin origin) { return listeners_.at(static_cast<size_t>(origin)); }
  void Accept(Origin origin);
  static void Read(Client& client, const Handler& handler);
  static void ReadHttp(Client& client, const Handler& handler);
  static void Handle(Client& client, const std::string& request, const Handler& handler);
  static void Reply(Client& client, std::string reply);
  static void Write(Client& client);
  static void Linger(Client& client);
  void LimitUnsentReplies();

  const bool asks_for_users_;
  std::array<Descriptor, 3> listeners_{Descriptor(), Descriptor(), Descriptor()};
  ClientId last_id_ = 0;
  Descriptor interrupt_;
  Clock::time_point accept_again_at_;
  std::list<Client> clients_;  // oldest first
};

}  // namespace candor
