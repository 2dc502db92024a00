#include "src/analysis/methods/user_code.h"

#include <algorithm>
#include <array>
#include <set>

#include "src/analysis/methods/names.h"

namespace candor {
namespace {

// Packages under which many projects live.
constexpr auto kUmbrellas = std::to_array<std::string_view>(
    {"com/github", "com/google", "com/sun", "io/github", "net/sf", "org/apache", "org/codehaus",
     "org/eclipse", "uk/co", "au/com", "br/com", "jp/co"});

constexpr auto kLibraries = std::to_array<std::string_view>({"akka/",
                                                             "ch/qos/",
                                                             "clojure/",
                                                             "com/amazonaws/",
                                                             "com/esotericsoftware/",
                                                             "com/fasterxml/",
                                                             "com/github/benmanes/",
                                                             "com/google/",
                                                             "com/mongodb/",
                                                             "com/mysql/",
                                                             "com/sun/",
                                                             "com/zaxxer/",
                                                             "groovy/",
                                                             "io/dropwizard/",
                                                             "io/grpc/",
                                                             "io/lettuce/",
                                                             "io/micrometer/",
                                                             "io/micronaut/",
                                                             "io/netty/",
                                                             "io/opentelemetry/",
                                                             "io/quarkus/",
                                                             "io/reactivex/",
                                                             "io/undertow/",
                                                             "io/vertx/",
                                                             "jakarta/",
                                                             "junit/",
                                                             "kotlinx/",
                                                             "net/bytebuddy/",
                                                             "okhttp3/",
                                                             "okio/",
                                                             "oracle/",
                                                             "org/apache/",
                                                             "org/aspectj/",
                                                             "org/bouncycastle/",
                                                             "org/codehaus/",
                                                             "org/eclipse/",
                                                             "org/glassfish/",
                                                             "org/gradle/",
                                                             "org/h2/",
                                                             "org/hibernate/",
                                                             "org/jboss/",
                                                             "org/jooq/",
                                                             "org/json/",
                                                             "org/junit/",
                                                             "org/mariadb/",
                                                             "org/objectweb/",
                                                             "org/openjdk/",
                                                             "org/postgresql/",
                                                             "org/slf4j/",
                                                             "org/springframework/",
                                                             "org/w3c/",
                                                             "org/xml/",
                                                             "org/yaml/",
                                                             "reactor/",
                                                             "redis/clients/",
                                                             "software/amazon/"});

bool IsGenerated(std::string_view method) {
  return method.find("$$") != std::string_view::npos ||
         method.find("/$Proxy") != std::string_view::npos;
}

bool IsCallback(std::string_view method) {
  constexpr auto kEnds = std::to_array<std::string_view>(
      {".equals", ".hashCode", ".compareTo", ".compare", ".toString", "Exception.<init>",
       "Error.<init>", ".loadClass", ".findClass", ".removeEldestEntry"});
  return std::ranges::any_of(kEnds, [&](std::string_view end) { return method.ends_with(end); });
}

Ownership OwnershipOf(std::string_view method, bool is_own) {
  if (IsGenerated(method)) return Ownership::kStandard;
  if (is_own) return Ownership::kOwn;
  if (IsStandardLibrary(method)) return Ownership::kStandard;
  return IsOthersCode(method) ? Ownership::kKnownLibrary : Ownership::kUnknown;
}

}  // namespace

std::string_view RootPackageOf(std::string_view method) {
  const std::string_view package = method.substr(0, method.rfind('/'));
  if (package.size() == method.size()) return kUnnamedPackage;
  const size_t first = package.find('/');
  if (first == std::string_view::npos) return package;
  const size_t second = package.find('/', first + 1);
  const bool is_shared = second != std::string_view::npos &&
                         std::ranges::count(kUmbrellas, package.substr(0, second)) > 0;
  return package.substr(0, is_shared ? package.find('/', second + 1) : second);
}

bool IsOthersCode(std::string_view method) {
  // Tomcat compiles the user's JSPs into this one.
  if (method.starts_with("org/apache/jsp/")) return false;
  return IsStandardLibrary(method) || std::ranges::any_of(kLibraries, [&](std::string_view root) {
           return method.starts_with(root);
         });
}

OwnCode::OwnCode(const Profile& profile, std::vector<std::string> prefixes, Callbacks callbacks)
    : profile_(profile), prefixes_(std::move(prefixes)), sites_(profile.stacks.Size()) {
  std::set<std::string_view> recorded;
  for (const Jvm& jvm : profile.jvms)
    recorded.insert(jvm.own_packages.begin(), jvm.own_packages.end());
  std::vector<Ownership> by_function;
  by_function.reserve(profile.functions.size());
  for (const Function& function : profile.functions) {
    const std::string& name = function.name;
    const bool is_own =
        prefixes_.empty() ? recorded.contains(RootPackageOf(name)) : HasAnyPrefix(name, prefixes_);
    const bool is_passed_over = callbacks == Callbacks::kArePassedOver && IsCallback(name);
    by_function.push_back(is_passed_over ? Ownership::kStandard : OwnershipOf(name, is_own));
  }
  by_frame_.reserve(profile.frames.size());
  for (const Frame& frame : profile.frames) {
    const bool is_java = IsJavaMethod(profile.functions[frame.function].name, frame.kind);
    by_frame_.push_back(is_java ? by_function[frame.function] : Ownership::kNotJava);
  }
  for (StackId stack = 1; stack < sites_.size(); ++stack) {
    const StackId outer = sites_[profile.stacks.Caller(stack)];
    const Ownership least =
        outer == StackTree::kEmpty ? Ownership::kStandard : Of(profile.stacks.Leaf(outer));
    sites_[stack] = Of(profile.stacks.Leaf(stack)) >= least ? stack : outer;
  }
}

UserSite OwnCode::SiteOf(StackId stack) const {
  const StackId site = sites_[stack];
  if (site == StackTree::kEmpty) return {};
  std::string_view called;
  for (; stack != site; stack = profile_.stacks.Caller(stack)) {
    const std::string_view name = LeafNameOf(profile_, stack);
    if (Of(profile_.stacks.Leaf(stack)) != Ownership::kNotJava && !IsGenerated(name) &&
        !name.starts_with("java/lang/invoke/"))
      called = name;
  }
  return {std::string(LeafNameOf(profile_, site)), profile_.frames[profile_.stacks.Leaf(site)].line,
          std::string(called)};
}

std::string_view LeafNameOf(const Profile& profile, StackId stack) {
  if (stack == StackTree::kEmpty) return "";
  return profile.functions[profile.frames[profile.stacks.Leaf(stack)].function].name;
}

}  // namespace candor
