#pragma once

#include <list>
#include <optional>
#include <string>

#include "src/agent/session.h"
#include "src/server/http.h"
#include "src/server/server.h"

namespace candor {

// What `http=PORT` serves: Go's pprof endpoints, the page and the metrics. For the session's
// thread.
class Endpoints {
 public:
  static constexpr size_t kMostTimedRequests = 16;
  static constexpr int kMostSeconds = 600;

  Endpoints(Session& session, Server& server, std::string token)
      : session_(session), server_(server), token_(std::move(token)) {}

  // Nothing for a request that takes time, which Tick answers through the server.
  std::optional<std::string> Answer(const Server::Request& request);

  // For calling after anything that the server or the session has done, and when due.
  void Tick(Session::Clock::time_point now);
  std::optional<Session::Clock::time_point> NextDue() const;

  // Answers the requests that take time with what there is so far.
  void EndAll() { Tick(Session::Clock::time_point::max()); }

 private:
  // What a request asks for.
  struct Order {
    std::vector<Event> events;  // the first is the endpoint's own
    bool keeps_threads;
    bool is_text;
    bool is_cumulative = false;
  };
  struct Timed {
    Server::ClientId client;
    Order order;
    std::unique_ptr<Session::Watch> watch;
    Session::Clock::time_point due;
  };

  std::optional<std::string> Route(const HttpRequest& request, Server::ClientId client);
  std::optional<std::string> Pprof(const HttpRequest& request, Event event,
                                   Server::ClientId client);
  std::string Page(const HttpRequest& request);
  std::string Otlp(const HttpRequest& request);
  std::string Metrics();
  static Order OrderFor(const HttpRequest& request, Event event, const Recording& recording);
  static std::string Deliver(const Order& order, Profile profile, const Recording& recording);

  Session& session_;
  Server& server_;
  const std::string token_;
  std::list<Timed> timed_;
};

}  // namespace candor
