#include <unistd.h>

#include <algorithm>

#include "src/cli/attach/jvm_list.h"
#include "src/cli/subcommands.h"
#include "src/cli/terminal.h"
#include "src/formats/safe_text.h"

namespace candor {
namespace {

std::string Column(const std::string& text, size_t width) {
  return SafeText(text) + std::string(width - std::min(width - 1, text.size()), ' ');
}

int List(const Arguments& /*arguments*/) {
  const std::vector<JvmInfo> jvms = ListJvms();
  if (jvms.empty()) {
    Say(geteuid() == 0 ? "no JVM is running" : "no JVM is running that this user can see");
    return 0;
  }
  const size_t width = TerminalRows() > 0 ? ReportFor(stdout).width : 160;
  Print("PID      USER         JDK          CANDOR  MAIN\n");
  for (const JvmInfo& jvm : jvms) {
    std::string line = Column(std::to_string(jvm.pid), 9) + Column(jvm.user, 13) +
                       Column(jvm.jdk.empty() ? "?" : jvm.jdk, 13) +
                       Column(jvm.has_candor ? "loaded" : "-", 8) + jvm.main;
    // The arguments fill what room is left.
    const size_t room = width - std::min(width, line.size() + 1);
    if (!jvm.arguments.empty() && room > 0) line += " " + jvm.arguments.substr(0, room);
    Print(SafeText(line) + '\n');
  }
  return 0;
}

}  // namespace

void AddList(CommandLine& line) { line.Add("list", "List the running JVMs", List); }

}  // namespace candor
