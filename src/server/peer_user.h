#pragma once

#include <sys/types.h>

#include <optional>

#include "src/base/descriptor.h"

namespace candor {

// The user whose socket is at the other end of a TCP connection within this machine. Nothing if the
// kernel does not know, as when that socket has been closed.
std::optional<uid_t> PeerUser(const Descriptor& connection);

}  // namespace candor
