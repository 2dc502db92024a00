#pragma once

#include <string>

namespace candor {

// A TCP connection to a port on loopback. Throws on any failure, and after 20 s of waiting.
class Client {
 public:
  explicit Client(int port);
  ~Client();
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;

  const Client& Send(const std::string& text) const;
  const Client& EndRequest() const;

  // All that the server sends before it closes.
  std::string Reply() const;

 private:
  int socket_;
};

inline std::string Ask(int port, const std::string& request) {
  return Client(port).Send(request + "\n").Reply();
}

}  // namespace candor
