#pragma once

#include <sys/socket.h>
#include <sys/types.h>

#include <string>
#include <vector>

#include "src/base/descriptor.h"

// The sockets on which the controller can listen. Failures are std::runtime_error.
namespace candor {

struct Address {
  const sockaddr* Get() const { return reinterpret_cast<const sockaddr*>(&storage); }

  sockaddr_storage storage;
  socklen_t size;
};

// Never empty. An IPv6 address may stand in brackets. IPv4 comes first, since `localhost` has both
// families and more clients try that.
std::vector<Address> FindHost(const std::string& host, int port);

// Off loopback it needs `has_token`.
Descriptor ListenOnTcp(const std::string& host, int port, bool has_token);
int PortOf(const Descriptor& listener);

// A Unix socket that only this user and root can reach. It replaces a stale one.
Descriptor ListenLocally(const std::string& path);

// In the JVM's /tmp, where the `candor` command looks for it. `pid` is as the JVM sees it.
inline std::string LocalSocketName(pid_t pid) { return ".candor_pid" + std::to_string(pid); }

}  // namespace candor
