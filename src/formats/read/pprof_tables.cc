#include "src/formats/read/pprof_tables.h"

#include "src/formats/pprof/schema.h"
#include "src/formats/read/limits.h"

namespace candor {
namespace {

using pprof::ProfileField;

template <typename T>
void Append(std::vector<T>& table, T entry) {
  kTableLimit.Check(table.size() + 1);
  table.push_back(entry);
}

int64_t KnownVersion(int64_t version) {
  if (static_cast<uint64_t>(version) > pprof::kFormatVersion) {
    throw std::runtime_error("this profile has format " + std::to_string(version) +
                             ", which needs a newer Candor");
  }
  return version;
}

}  // namespace

int64_t NumberIn(std::string_view message, uint32_t tag) {
  for (ProtoFields fields(message); fields.Next(); fields.Skip()) {
    if (fields.Tag() == tag) return fields.Number();
  }
  return 0;
}

PprofTables::PprofTables(std::string_view bytes) {
  for (ProtoFields fields(bytes); fields.Next();) {
    switch (fields.Tag()) {
      case ProfileField::kSampleType:
        Append(sample_types, fields.Bytes());
        break;
      case ProfileField::kMapping:
        Append(mappings, fields.Bytes());
        break;
      case ProfileField::kLocation:
        Append(locations, fields.Bytes());
        break;
      case ProfileField::kFunction:
        Append(functions, fields.Bytes());
        break;
      case ProfileField::kString:
        Append(strings, fields.Bytes());
        break;
      case ProfileField::kExactString:
        if (strings.empty()) RefusePprof("a string is missing");
        strings.back() = fields.Bytes();
        break;
      case ProfileField::kDuration:
        duration_ns = fields.Number();
        break;
      case ProfileField::kPeriodType:
        period_type = fields.Bytes();
        break;
      case ProfileField::kPeriod:
        period = fields.Number();
        break;
      case ProfileField::kComment:
        fields.EachNumber([&](int64_t index) { Append(comments, index); });
        break;
      case ProfileField::kDefaultSampleType:
        default_sample_type = fields.Number();
        break;
      case ProfileField::kVersion:
        version = KnownVersion(fields.Number());
        break;
      case ProfileField::kIsBare:
        is_bare = fields.Number() != 0;
        break;
      case ProfileField::kTimeline:
        timeline = fields.Bytes();
        break;
      case ProfileField::kJvm:
        Append(jvms, fields.Bytes());
        break;
      case ProfileField::kMoments:
        Append(moments, fields.Bytes());
        break;
      default:
        fields.Skip();
    }
  }
  if (sample_types.empty()) RefusePprof("it has no sample type");
}

std::string_view PprofTables::String(int64_t index) const {
  if (static_cast<uint64_t>(index) >= strings.size()) {
    RefusePprof("there is no string " + std::to_string(index));
  }
  return strings[index];
}

}  // namespace candor
