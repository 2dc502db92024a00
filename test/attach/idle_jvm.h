#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "src/cli/attach/jvm_process.h"
#include "test/support/folder.h"
#include "test/support/process.h"

namespace candor {

using Words = std::vector<std::string>;

struct IdleLaunch {
  Words flags{};
  Words wrapper{};                             // the command that runs `java`
  std::map<std::string, std::string> files{};  // for its working folder
  bool wait = true;                            // until `main` runs
};

// The program Idle, in a folder of its own that holds the counting agent as libcandor.so.
class IdleJvm {
 public:
  explicit IdleJvm(int jdk, const IdleLaunch& launch = {});
  ~IdleJvm();
  IdleJvm(const IdleJvm&) = delete;
  IdleJvm& operator=(const IdleJvm&) = delete;

  // That of `java`, even if the wrapper forks.
  pid_t Pid() const;
  std::string Library() const { return folder / "libcandor.so"; }
  void Load(const std::string& options) const { JvmProcess(Pid()).LoadAgent(Library(), options); }

  // Expects it to end well, and returns what it printed after `ready`. A thread dump would be
  // there.
  std::string Finish();

  const Folder folder;
  Process process;
};

std::vector<int> Jdks();
std::string JdkHome(int version);
std::string Built(const std::string& name);

// The message that it throws, or "no error".
std::string ErrorOf(const std::function<void()>& action);

// The build needs this one, so it is always there.
inline constexpr int kUsualJdk = 17;

#define RUN_ON_EACH_JDK(suite) \
  INSTANTIATE_TEST_SUITE_P(Jdk, suite, testing::ValuesIn(Jdks()), testing::PrintToStringParamName())

}  // namespace candor
