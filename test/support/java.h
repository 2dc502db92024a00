#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <string>
#include <vector>

#include "test/support/client.h"
#include "test/support/process.h"
#include "test/support/stacks.h"

namespace candor {

// A ledger's JSON, read back. Fields are named by JSON pointers, such as `/events/cpu/taken`.
class LedgerFile {
 public:
  explicit LedgerFile(std::string json) : json_(std::move(json)) {}

  // For an object, the sum of its values; zero if there is no such field.
  double Number(const std::string& field) const;
  std::string Text(const std::string& field) const;
  std::vector<std::string> Warnings() const;

 private:
  std::string json_;
};

struct Launch {
  std::string agent{};  // after `file=app.collapsed,ledger=ledger.json,`
  std::vector<std::string> flags{};
  Confinement confinement{};
  std::string other_agent{};  // a runfile to load in place of Candor
};

// A program of test/programs under the agent, in a folder of its own.
class Java {
 public:
  Java(int jdk, const std::vector<std::string>& program, const Launch& launch);

  // Waits for it, and expects it to end well.
  Java& Finish();

  Stacks Profile(const std::string& name = "app.collapsed") const {
    return Stacks(ReadFile(folder / name));
  }
  LedgerFile Ledger() const { return LedgerFile(ReadFile(folder / "ledger.json")); }

  // What the program measured for itself, from its `truth NAME VALUE` lines.
  std::map<std::string, double> Truth() const;

  // For `port=0`, or with "HTTP" for `http=0`.
  int Port(const std::string& listener = "controller") const;
  std::string Ask(const std::string& request) const { return candor::Ask(Port(), request); }

  // For the program Puppet: has it do this, and waits until it has.
  void Do(const std::string& order);

  const Folder folder;
  Process process;

 private:
  int orders_ = 0;
};

// The versions that have a CANDOR_JDK_N, as scripts/test sets it, from `oldest` on.
std::vector<int> Jdks(int oldest = 8);
std::string JdkHome(int version);
std::string Runfile(const std::string& path);

// Without them `auto` means timers, whose figures are rougher.
bool PerfEventsAllowed();

// Expects each method's share of the sum, and that sum, to be near what the program measured.
void ExpectNearTruth(const Stacks& stacks, const std::map<std::string, double>& truth,
                     double share_error, double total_error);

class OnEachJdk : public testing::TestWithParam<int> {};

#define RUN_ON_JDKS_FROM(suite, oldest)                                 \
  GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(suite);                 \
  INSTANTIATE_TEST_SUITE_P(Jdk, suite, testing::ValuesIn(Jdks(oldest)), \
                           testing::PrintToStringParamName())

// For what does not depend on the JDK. The build needs this one, so it is always there.
inline constexpr int kUsualJdk = 17;

}  // namespace candor
