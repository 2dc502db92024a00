#include "src/formats/read/jfr_chunk.h"

#include <algorithm>
#include <cmath>

#include "src/formats/read/limits.h"

namespace candor {
namespace {

using Shape = JfrType::Shape;

JfrCursor MetadataOf(const JfrHeader& header, std::string_view chunk) {
  if (header.metadata_at < jfr::kHeaderSize || header.metadata_at >= chunk.size()) {
    RefuseJfr("the metadata is outside its chunk");
  }
  return JfrCursor(chunk.substr(header.metadata_at)).Record();
}

}  // namespace

JfrHeader::JfrHeader(std::string_view bytes) {
  JfrCursor in(bytes.substr(jfr::kMagic.size()));
  const uint64_t major = in.BigEndian(2);
  const uint64_t minor = in.BigEndian(2);
  if (major != 1 && major != 2) {
    throw std::runtime_error("this is JFR of version " + std::to_string(major) + "." +
                             std::to_string(minor) + "; Candor reads that of OpenJDK 8 and later");
  }
  size = in.BigEndian(8);
  in.BigEndian(8);  // the last pools, which a walk over the records finds too
  metadata_at = in.BigEndian(8);
  for (int64_t* const field : {&start_ns, &duration_ns, &start_ticks, &ticks_a_second}) {
    *field = static_cast<int64_t>(in.BigEndian(8));
  }
  if ((in.BigEndian(4) & jfr::kHasCompressedIntegers) == 0) {
    throw std::runtime_error("this is JFR without compressed integers, which Candor cannot read");
  }
}

JfrChunk::JfrChunk(const JfrHeader& header, std::string_view bytes)
    : header_(header), bytes_(bytes), types_(MetadataOf(header, bytes)) {
  if (header.ticks_a_second <= 0) RefuseJfr("the clock does not tick");
  for (JfrCursor records(bytes.substr(jfr::kHeaderSize)); !records.Rest().empty();) {
    JfrCursor record = records.Record();
    const uint64_t id = record.Number();
    if (id == jfr::kPoolsRecord) {
      IndexPools(record);
    } else if (const JfrType* const type = types_.WithId(id); type && id != jfr::kMetadataRecord) {
      events_[type].push_back(record.Rest().data() - bytes.data());
    }
  }
  std::ranges::stable_sort(constants_, {}, &Constant::Name);
}

void JfrChunk::Spend(uint64_t steps) const {
  kJfrWorkLimit.Check((steps_ += steps) / bytes_.size());
}

void JfrChunk::IndexPools(JfrCursor record) {
  record.Number();  // time
  record.Number();  // duration
  record.Number();  // distance to the pools before
  record.Byte();    // flags
  for (uint64_t pools = record.Length(); pools > 0; --pools) {
    const JfrType* const type = types_.WithId(record.Number());
    if (type == nullptr) RefuseJfr("constants are of an unknown type");
    for (uint64_t left = record.Length(); left > 0; --left) {
      const uint64_t key = record.Number();
      constants_.push_back(
          {type->id, key, static_cast<uint32_t>(record.Rest().data() - bytes_.data())});
      kJfrConstantLimit.Check(constants_.size());
      SkipValue(record, *type, 0);
    }
  }
}

void JfrChunk::SkipField(JfrCursor& in, const JfrField& field, int depth) const {
  Spend(1);
  for (uint64_t left = field.is_array ? in.Length() : 1; left > 0; --left) {
    if (field.is_pooled) {
      Spend(1);
      in.Number();
    } else {
      SkipValue(in, *field.type, depth);
    }
  }
}

void JfrChunk::SkipValue(JfrCursor& in, const JfrType& type, int depth) const {
  Spend(1);
  switch (type.shape) {
    case Shape::kByte:
      in.Byte();
      break;
    case Shape::kInt:
    case Shape::kLong:
      in.Number();
      break;
    case Shape::kFloat:
    case Shape::kDouble:
      in.Take(type.shape == Shape::kFloat ? 4 : 8);
      break;
    case Shape::kString:
      Spend(in.String().bytes.size());
      break;
    case Shape::kStruct:
      kJfrNestingLimit.Check(depth);
      if (type.name.empty()) RefuseJfr("a field is of an unknown type");
      for (const JfrField& field : type.fields) SkipField(in, field, depth + 1);
  }
}

JfrValue JfrChunk::Lookup(const JfrType& type, uint64_t key) const {
  const auto found =
      std::ranges::lower_bound(constants_, std::pair(type.id, key), {}, &Constant::Name);
  if (found == constants_.end() || found->type != type.id || found->key != key) return {};
  return {this, &type, bytes_.data() + found->offset};
}

JfrValue JfrChunk::FirstConstant(std::string_view type) const {
  const JfrType* const named = types_.Named(type);
  if (named == nullptr) return {};
  const auto found = std::ranges::lower_bound(constants_, named->id, {}, &Constant::type);
  return found == constants_.end() ? JfrValue() : Lookup(*named, found->key);
}

bool JfrChunk::HasEvent(std::string_view type) const {
  return events_.contains(types_.Named(type));
}

void JfrChunk::ForEachEvent(std::string_view type,
                            const std::function<void(const JfrValue&)>& visit) const {
  const auto found = events_.find(types_.Named(type));
  if (found == events_.end()) return;
  for (const uint32_t offset : found->second) visit({this, found->first, bytes_.data() + offset});
}

int64_t JfrChunk::Nanoseconds(int64_t ticks) const {
  const long double span_ns = ticks * (1e9L / header_.ticks_a_second);
  if (std::abs(span_ns) >= 0x1p62L) RefuseJfr("a time is out of range");
  return static_cast<int64_t>(span_ns);
}

int64_t JfrChunk::TimeOf(int64_t ticks) const {
  if (__builtin_sub_overflow(ticks, header_.start_ticks, &ticks)) {
    RefuseJfr("a time is out of range");
  }
  return JfrTime(JfrTime(header_.start_ns) + Nanoseconds(ticks));
}

JfrValue JfrValue::operator[](std::string_view field) const {
  if (IsNull() || is_array_) return {};
  JfrCursor in = chunk_->From(at_);
  for (const JfrField& next : type_->fields) {
    if (next.name != field) {
      chunk_->SkipField(in, next, 0);
    } else if (!next.is_pooled) {
      return {chunk_, next.type, in.Rest().data(), next.is_array};
    } else {
      return next.is_array ? JfrValue() : chunk_->Lookup(*next.type, in.Number());
    }
  }
  return {};
}

int64_t JfrValue::Integer() const {
  if (IsNull()) return 0;
  JfrCursor in = chunk_->From(at_);
  if (type_->shape == Shape::kByte) return in.Byte();
  if (type_->shape == Shape::kInt) return static_cast<int32_t>(in.Number());
  if (type_->shape != Shape::kLong) RefuseJfr("a field that should be a number is not");
  return static_cast<int64_t>(in.Number());
}

JfrString JfrValue::String() const {
  JfrValue value = *this;
  for (int depth = 0; !value.IsNull(); ++depth) {
    kJfrNestingLimit.Check(depth);
    const JfrType& type = *value.type_;
    if (type.shape != Shape::kString) {
      if (type.fields.size() != 1) RefuseJfr("a field that should be a string is not");
      chunk_->Spend(type.fields[0].name.size());
      value = value[type.fields[0].name];
      continue;
    }
    const JfrString string = chunk_->From(value.at_).String();
    chunk_->Spend(string.bytes.size());
    if (string.encoding != jfr::Encoding::kPooled) return string;
    value = chunk_->Lookup(type, string.key);
  }
  return {jfr::Encoding::kNull};
}

std::vector<JfrValue> JfrValue::Items() const {
  std::vector<JfrValue> items;
  if (!is_array_) return items;
  JfrCursor in = chunk_->From(at_);
  const uint64_t length = in.Length();
  kDepthLimit.Check(length);  // no array that is read is longer than a stack
  items.reserve(length);
  while (items.size() < length) {
    items.emplace_back(chunk_, type_, in.Rest().data());
    chunk_->SkipValue(in, *type_, 0);
  }
  return items;
}

}  // namespace candor
