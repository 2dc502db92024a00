#pragma once

#include "src/base/descriptor.h"
#include "src/cli/attach/jvm_process.h"
#include "src/cli/attach/proc_entry.h"
#include "src/cli/attach/root_folder.h"

namespace candor {

// Connects to HotSpot's attach listener, /tmp/.java_pidN, starting it if need be.
//
// The JVM starts it on SIGQUIT if it finds a file .attach_pidN. Any other SIGQUIT prints a thread
// dump or kills, so one is sent only when all that can be seen says that it will start the
// listener. Callers must take turns, because the second of two signals would print a dump.
Descriptor ConnectToListener(const JvmProcess& jvm, const ProcEntry& process,
                             const RootFolder& root);

}  // namespace candor
