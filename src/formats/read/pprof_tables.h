#pragma once

#include <cstdint>
#include <protozero/pbf_reader.hpp>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "src/formats/read/limits.h"

namespace candor {

[[noreturn]] inline void RefusePprof(const std::string& why) {
  throw std::runtime_error("the pprof data is damaged: " + why);
}

// One protobuf message. protozero only asserts that a field has the type asked for; this checks.
class ProtoFields {
 public:
  explicit ProtoFields(std::string_view bytes) : reader_(bytes.data(), bytes.size()) {}

  // Each field must be read or skipped before the next.
  bool Next() { return reader_.next(); }
  uint32_t Tag() const { return reader_.tag(); }
  void Skip() { reader_.skip(); }

  int64_t Number() { return Expect(Wire::varint).get_int64(); }
  double Double() { return Expect(Wire::fixed64).get_double(); }
  std::string_view Bytes() {
    const protozero::data_view view = Expect(Wire::length_delimited).get_view();
    return {view.data(), view.size()};
  }

  // A repeated field, packed or not.
  template <typename Visitor>
  void EachNumber(Visitor visit) {
    if (reader_.wire_type() != Wire::length_delimited) return visit(Number());
    for (const int64_t number : reader_.get_packed_int64()) visit(number);
  }

 private:
  using Wire = protozero::pbf_wire_type;

  protozero::pbf_reader& Expect(Wire type) {
    if (reader_.wire_type() != type) RefusePprof("a field has the wrong type");
    return reader_;
  }

  protozero::pbf_reader reader_;
};

// A number field of a message; zero if it is not there.
int64_t NumberIn(std::string_view message, uint32_t tag);

inline int32_t NarrowOrZero(int64_t number) {
  return number >= INT32_MIN && number <= INT32_MAX ? static_cast<int32_t>(number) : 0;
}

// Many entries can name one long string, so each use counts toward the limit.
class NameBytes {
 public:
  std::string_view Counted(std::string_view name) {
    kNameLimit.Check(bytes_ += name.size());
    return name;
  }

 private:
  uint64_t bytes_ = 0;
};

// A pprof file without its samples, as views into its bytes.
struct PprofTables {
  explicit PprofTables(std::string_view bytes);

  std::string_view String(int64_t index) const;
  std::string_view StringIn(std::string_view message, uint32_t tag) const {
    return String(NumberIn(message, tag));
  }

  std::vector<std::string_view> strings;
  std::vector<std::string_view> sample_types;  // this and the next seven are messages
  std::vector<std::string_view> mappings;
  std::vector<std::string_view> locations;
  std::vector<std::string_view> functions;
  std::vector<std::string_view> moments;
  std::vector<std::string_view> jvms;
  std::string_view timeline;
  std::string_view period_type;
  std::vector<int64_t> comments;
  int64_t default_sample_type = 0;
  int64_t period = 0;
  int64_t duration_ns = 0;
  int64_t version = 0;  // zero for another tool's file
  bool is_bare = false;
};

}  // namespace candor
