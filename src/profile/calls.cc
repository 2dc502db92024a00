#include "src/profile/calls.h"

#include <algorithm>

#include "src/profile/checked.h"

namespace candor {

void MethodCalls::Add(const MethodCalls& more) {
  for (const auto field :
       {&MethodCalls::count, &MethodCalls::thrown, &MethodCalls::total_ns, &MethodCalls::self_ns}) {
    this->*field = CheckedSum(this->*field, more.*field);
  }
  lengths.Add(more.lengths);
}

void Calls::Add(const Calls& more) {
  for (const auto& [name, calls] : more.by_method) by_method[name].Add(calls);
  for (const auto& method : more.untraced) {
    if (untraced.size() < kMostUntraced) untraced.insert(method);
  }
  traced_methods = std::max(traced_methods, more.traced_methods);
  taken_out_ns = std::max(taken_out_ns, more.taken_out_ns);
}

}  // namespace candor
