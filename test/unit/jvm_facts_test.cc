#include <gtest/gtest.h>

#include <map>

#include "src/agent/container_limits.h"
#include "src/jvm/launch.h"

namespace candor {
namespace {

TEST(MainName, IsNeverAPartOfTheArguments) {
  EXPECT_EQ(MainName("com.shop.Main --password x", "classes:a.jar"), "com.shop.Main");
  EXPECT_EQ(MainName("Main secret.jar", "classes"), "Main");
  EXPECT_EQ(MainName("Main secret", "Ma"), "Main");
  EXPECT_EQ(MainName("shop/com.shop.Main secret", ""), "shop/com.shop.Main");
  EXPECT_EQ(MainName("/my apps/my shop.jar secret.jar", "/my apps/my shop.jar"), "my shop.jar");
  EXPECT_EQ(MainName("my shop.war secret", "my shop.war:agent.jar"), "my shop.war");
  EXPECT_EQ(MainName("my shop.jar secret.jar", ""), "my");
  EXPECT_EQ(MainName("", "a.jar"), "");
  const std::string launcher = "jdk.compiler/com.sun.tools.javac.launcher.Main";
  EXPECT_EQ(MainName(launcher + " src/Shop.java secret.java", ""), "Shop.java");
  EXPECT_EQ(MainName(launcher + " script secret.java", ""), launcher);
  EXPECT_EQ(MainName(launcher, ""), launcher);
}

TEST(FlagWithoutSecrets, KeepsSwitchesAndAmounts) {
  for (const char* flag : {"-Xmx2g", "-XX:+UseG1GC", "-XX:-TieredCompilation", "-ea", "-Xshare:off",
                           "-XX:MaxRAMPercentage=75.0", "-XX:MaxMetaspaceSize=256m", "-Dswitch",
                           "--enable-preview", "-XX:NativeMemoryTracking=summary"}) {
    EXPECT_EQ(FlagWithoutSecrets(flag), flag);
  }
}

TEST(FlagWithoutSecrets, LeavesOutEveryOtherValue) {
  const std::map<std::string, std::string> flags = {
      {"-Dpin=1234", "-Dpin=..."},
      {"-XX:ErrorFile=1234", "-XX:ErrorFile=..."},
      {"-Dpassword:secret", "-Dpassword:..."},
      {"-Dpassword secret", "-Dpassword..."},
      {"-XX:OnError=curl -u me:secret", "-XX:OnError=..."},
      {"-XX:StartFlightRecording:name=secret", "-XX:StartFlightRecording:..."},
      {"-Xlog:gc:file=secret", "-Xlog:..."},
      {"-Xrunjdwp:address=secret", "-Xrunjdwp:..."},
      {"-javaagent:/my agents/a.jar=key=se/cret", "-javaagent:a.jar=..."},
      {"-agentpath:/opt/liba.so", "-agentpath:liba.so"},
      {"-agentlib:jdwp=address=secret", "-agentlib:jdwp=..."},
      {"--patch-module=secret", "--patch-module=..."},
      {"vfprintf", ""}};
  for (const auto& [given, kept] : flags) EXPECT_EQ(FlagWithoutSecrets(given), kept);
  EXPECT_LT(FlagWithoutSecrets("-D" + std::string(9999, 'a')).size(), 300);
}

TEST(JavaVersion, TellsJdk8FromJdk25) {
  EXPECT_EQ(JavaVersion("25.392-b08"), "1.8.0_392-b08");
  EXPECT_EQ(JavaVersion("25.0.1+8-LTS"), "25.0.1+8-LTS");
  EXPECT_EQ(JavaVersion("25"), "25");
}

std::pair<int64_t, int64_t> LimitsWith(std::map<std::string, std::string> files) {
  const ContainerLimits limits =
      ReadContainerLimits([&](const std::string& path) { return files[path]; });
  return {limits.millicores, limits.memory_bytes};
}

TEST(ContainerLimits, AreTheTightestOfAGroupAndThoseAboveIt) {
  EXPECT_EQ(LimitsWith({{"/proc/self/cgroup", "0::/pod/app\n"},
                        {"/proc/self/mountinfo", "3 2 0:9 / /cg rw shared:9 - cgroup2 none rw\n"},
                        {"/cg/pod/app/cpu.max", "max 100000\n"},
                        {"/cg/pod/cpu.max", "150000 100000\n"},
                        {"/cg/pod/app/memory.max", "1000\n"},
                        {"/cg/pod/memory.max", "2000\n"}}),
            std::pair(1500L, 1000L));
}

TEST(ContainerLimits, AreFoundInVersion1WhereOnlyTheOwnGroupIsMounted) {
  std::map<std::string, std::string> files = {
      {"/proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/docker/a\n3:memory:/docker/a\n0::/\n"},
      {"/proc/self/mountinfo",
       "3 2 0:7 /other /cg/set ro - cgroup cgroup rw,cpuset\n"
       "4 2 0:8 /docker/a /cg/cpu ro - cgroup cgroup rw,cpu,cpuacct\n"
       "5 2 0:9 /docker/a /cg/memory ro master:1 - cgroup cgroup rw,memory\n"},
      {"/cg/cpu/cpu.cfs_quota_us", "25000\n"},
      {"/cg/cpu/cpu.cfs_period_us", "50000\n"},
      {"/cg/memory/memory.limit_in_bytes", "536870912\n"}};
  EXPECT_EQ(LimitsWith(files), std::pair(500L, 536870912L));
  files["/cg/cpu/cpu.cfs_quota_us"] = "-1\n";
  files["/cg/memory/memory.limit_in_bytes"] = "9223372036854771712\n";
  EXPECT_EQ(LimitsWith(files), std::pair(0L, 0L));
  EXPECT_EQ(LimitsWith({}), std::pair(0L, 0L));
}

}  // namespace
}  // namespace candor
