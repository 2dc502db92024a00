#pragma once

#include <sys/socket.h>

#include <mutex>
#include <optional>
#include <set>
#include <string>

namespace candor {

// Names what a descriptor leads to, in a bounded number of ways. Thread-safe.
//
//   10.0.0.7:5432               a peer that the program has connected to
//   client 10.0.0.9 of :8080    one that has connected to it, whose own port says nothing
//   listening on :8080          waiting for such a one
//   /var/log/app.log, pipe, unix:/run/db.sock
class Peers {
 public:
  // Forgets the names so far, and finds the ports that are listened on.
  void Start();
  void NoteListener(int descriptor);

  // Nothing for what is neither a socket nor a file, such as a selector.
  std::optional<std::string> NameOf(int descriptor);
  std::string NameOf(const sockaddr* address, socklen_t size);
  std::string Bounded(std::string name);

  static constexpr std::string_view kUnconnected = "unconnected socket";

 private:
  std::string NameOfSocket(int descriptor);

  std::mutex mutex_;
  std::set<int> listening_ports_;
  std::set<std::string> names_;
};

}  // namespace candor
