#include "test/api/api_program.h"

#include <filesystem>

#include "src/formats/read/read_profile.h"

namespace candor {
namespace {

std::vector<std::string> CommandFor(int jdk, const std::vector<std::string>& words) {
  std::vector<std::string> command = {
      JdkHome(jdk) + "/bin/java", "-XX:-UsePerfData", "-Xcheck:jni", "-cp",
      Runfile("java/candor.jar") + ":" + Runfile("test/api/programs.jar") + ":" +
          Runfile("test/programs/programs.jar")};
  if (jdk >= 24) command.emplace_back("--enable-native-access=ALL-UNNAMED");
  command.insert(command.end(), words.begin(), words.end());
  return command;
}

bool IsUnder(const Profile& profile, StackId stack, const std::string& method) {
  for (; stack != StackTree::kEmpty; stack = profile.stacks.Caller(stack)) {
    if (profile.functions[profile.frames[profile.stacks.Leaf(stack)].function].name == method)
      return true;
  }
  return false;
}

}  // namespace

ApiProgram::ApiProgram(int jdk, const std::vector<std::string>& words)
    : process(CommandFor(jdk, words), folder.Path()) {}

ApiProgram& ApiProgram::Finish() {
  EXPECT_EQ(process.Wait(), 0) << process.Out() << process.Err();
  EXPECT_THAT(Out() + process.Err(),
              testing::Not(testing::ContainsRegex("WARNING|Exception in|candor. error")));
  return *this;
}

std::string ApiProgram::Out() const {
  std::string out = process.Out();
  const std::string launchers =
      "WARNING in native method: JNI call made without checking exceptions when required to from "
      "CallStaticObjectMethod\n";
  while (out.starts_with(launchers)) out.erase(0, launchers.size());
  return out;
}

Profile ApiProgram::Read(const std::string& name) const { return ReadProfile(folder / name); }

double ApiProgram::Truth(const std::string& name) const {
  const std::string out = process.Out();
  const std::string lead = "truth " + name + " ";
  return std::stod(out.substr(out.find(lead)).substr(lead.size()));
}

std::vector<std::string> ApiProgram::Files() const {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder.Path()))
    names.push_back(entry.path().filename());
  return names;
}

std::string AgentFlag(const std::string& options) {
  return "-agentpath:" + Runfile("src/agent/libcandor.so") + "=file=app.pb.gz," + options;
}

std::string LibraryFlag() { return "-Dcandor.library=" + Runfile("src/agent/libcandor.so"); }

std::map<std::string, double> ByLabels(const Profile& profile, const std::string& method) {
  std::map<std::string, double> weights;
  for (const Sample& sample : profile.samples) {
    if (!method.empty() && !IsUnder(profile, sample.stack, method)) continue;
    std::string spelling;
    for (const auto& [key, value] : profile.labels[sample.labels])
      spelling.append(spelling.empty() ? "" : " ").append(key).append("=").append(value);
    weights[spelling] += static_cast<double>(sample.weight);
  }
  return weights;
}

}  // namespace candor
