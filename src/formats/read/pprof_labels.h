#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "src/analysis/edit/profile_builder.h"
#include "src/formats/read/pprof_jvms.h"
#include "src/formats/read/pprof_tables.h"

namespace candor {

// Sorts the pprof labels of each sample into its thread and the program's own labels.
class PprofLabels {
 public:
  PprofLabels(const PprofTables& tables, NameBytes& names, ProfileBuilder& builder)
      : tables_(tables), names_(names), builder_(builder), jvms_(ReadPprofJvms(tables, builder)) {}

  // Call the first for each sample, and then the second for each of its labels.
  void Clear();
  void Read(std::string_view message);
  void SetJvm(uint64_t number);

  // Sets the thread and the labels.
  void Fill(Sample& sample);

 private:
  using Pairs = std::vector<std::pair<int64_t, int64_t>>;  // keys and values, in the string table

  uint32_t ThreadId();
  uint32_t LabelsId();

  const PprofTables& tables_;
  NameBytes& names_;
  ProfileBuilder& builder_;
  const std::vector<uint32_t> jvms_;
  std::map<std::tuple<int64_t, int32_t, uint32_t>, uint32_t> threads_;
  std::map<Pairs, uint32_t> sets_;
  uint64_t pairs_in_sets_ = 0;
  int64_t thread_name_ = 0;  // this and the next three are of the sample being read
  int32_t tid_ = 0;
  uint32_t jvm_ = 0;
  Pairs pairs_;
};

}  // namespace candor
