#include "test/jfr/jdk_tools.h"

#include <sstream>

#include "src/formats/collapsed.h"

namespace candor {

std::string RunTool(int jdk, std::vector<std::string> command, const Folder& folder) {
  command[0] = JdkHome(jdk) + "/bin/" + command[0];
  Process process(command, folder.Path());
  EXPECT_EQ(process.Wait(), 0) << process.Err();
  EXPECT_EQ(process.Err(), "");
  return process.Out();
}

Totals TotalsOf(int jdk, const Folder& folder) {
  std::istringstream lines(RunTool(jdk,
                                   {"java", "-XX:TieredStopAtLevel=1", "-cp",
                                    Runfile("test/jfr/programs.jar"), "Totals", "a.jfr"},
                                   folder));
  Totals totals;
  for (std::string key; lines >> key;) lines >> totals[key];
  return totals;
}

Stacks CollapsedOf(const Profile& profile, Event event) {
  std::string text;
  WriteCollapsed(profile, event, {}, [&](std::string_view part) { text += part; });
  return Stacks(text);
}

std::string Enabled(const std::string& type, const std::string& name, const std::string& value) {
  return "<event name='jdk." + type + "'><setting name='enabled'>true</setting><setting name='" +
         name + "'>" + value + "</setting></event>";
}

}  // namespace candor
