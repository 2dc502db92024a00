#pragma once

#include "src/agent/subscriber.h"
#include "src/server/server.h"

namespace candor {

// A Subscriber that is a waiting client of the server.
class Connection : public Subscriber {
 public:
  Connection(Server& server, Server::ClientId client) : server_(server), client_(client) {}

  // A request that was refused gets its answer from the server's handler.
  ~Connection() override {
    if (has_sent_) server_.Answer(client_, "");
  }
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  void Send(std::string_view text) override {
    has_sent_ = true;
    server_.Send(client_, text);
  }
  bool IsBehind() const override { return server_.IsBehind(client_); }
  bool WantsToStop() const override { return server_.HasSaidMore(client_); }
  bool HasLeft() const override { return !server_.IsWaiting(client_); }

 private:
  Server& server_;
  const Server::ClientId client_;
  bool has_sent_ = false;
};

}  // namespace candor
