#include "src/formats/read/read_profile.h"

#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <stdexcept>

#include "src/formats/read/input.h"
#include "src/formats/read/limits.h"
#include "src/formats/read/read_collapsed.h"
#include "src/formats/read/read_hpl.h"
#include "src/formats/read/read_jfr.h"
#include "src/formats/read/read_otlp.h"
#include "src/formats/read/read_pprof.h"
#include "src/formats/safe_text.h"

namespace candor {
namespace {

constexpr size_t kHeadSize = 4096;

// What to say of a file that begins like one that is mistaken for a profile, or null.
const char* AdviceOnOtherFormat(std::string_view head) {
  struct Other {
    std::string_view start;
    const char* cause;
  };
  constexpr const char* kUtf16 = "this is UTF-16 text; save it as UTF-8";
  constexpr const char* kHtml = "this is an HTML page; give the pprof or collapsed file instead";
  constexpr const char* kSvg = "this is SVG or XML; give the stacks that it was drawn from";
  constexpr const char* kJson = "this is JSON; Candor reads pprof, JFR and collapsed stacks";
  static constexpr Other kOthers[] = {
      {"\xff\xfe", kUtf16},
      {"\xfe\xff", kUtf16},
      {"<!DOCTYPE html", kHtml},
      {"<!doctype html", kHtml},
      {"<html", kHtml},
      {"<?xml", kSvg},
      {"<svg", kSvg},
      {"{\"", kJson},
      {"{\n", kJson},
      {"{\r", kJson},
      {"PERFILE2", "this is perf's data; pass it through perf script and stackcollapse-perf.pl"},
      {"JAVA PROFILE ", "this is hprof's output; Candor reads pprof, JFR and collapsed stacks"},
      {"PK\3\4", "this is a zip archive; unpack it first"},
      {"\x28\xb5\x2f\xfd", "this is compressed with zstd; decompress it first"},
      {"\xfd\x37zXZ", "this is compressed with xz; decompress it first"},
      {"BZh9", "this is compressed with bzip2; decompress it first"},
      {"\x1f\x8b", "this is gzipped twice; decompress it first"},
  };
  for (const Other& other : kOthers) {
    if (head.starts_with(other.start)) return other.cause;
  }
  const bool lacks_only_a_bom = head.size() >= 8 && head[0] != head[1] &&
                                ((head[0] | head[2] | head[4] | head[6]) == 0 ||
                                 (head[1] | head[3] | head[5] | head[7]) == 0);
  return lacks_only_a_bom ? kUtf16 : nullptr;
}

bool HasControlBytes(std::string_view head) {
  return std::ranges::any_of(head, [](unsigned char byte) {
    return byte < ' ' && byte != '\t' && byte != '\n' && byte != '\r';
  });
}

ByteReader ReaderOf(std::string_view bytes) {
  return [bytes](char* buffer, size_t size) mutable {
    const size_t count = bytes.copy(buffer, size);
    bytes.remove_prefix(count);
    return count;
  };
}

Profile ReadPayload(std::string_view gzipped) {
  Input input(ReaderOf(gzipped));
  Input plain(Gunzip(input));
  while (plain.Extend()) kPprofLimit.Check(plain.Window().size());
  return ReadPprof(plain.Window());
}

Profile ReadPlain(Input& input, const std::string& name) {
  if (input.Peek(kHeadSize).starts_with("\xef\xbb\xbf")) input.Consume(3);
  const std::string_view head = input.Window().substr(0, kHeadSize);
  if (BeginsAsJfr(head)) return ReadJfr(input);
  if (BeginsAsHpl(head)) return ReadHpl(input);
  const char* const advice = AdviceOnOtherFormat(head);
  if (HasControlBytes(head) && !BeginsAsCollapsed(head)) {
    if (advice != nullptr) throw std::runtime_error(advice);
    if (!BeginsAsPprof(head))
      throw std::runtime_error(
          "this is neither pprof nor collapsed stacks, JFR or honest-profiler's log");
    // pprof's tables may follow the samples that use them, so it cannot be streamed.
    while (input.Extend()) kPprofLimit.Check(input.Window().size());
    return IsOtlp(input.Window()) ? ReadOtlp(input.Window(), ReadPayload)
                                  : ReadPprof(input.Window());
  }
  const std::string_view file = std::string_view(name).substr(name.rfind('/') + 1);
  std::optional<Event> named;
  for (const EventInfo& info : kEvents) {
    if (file.find(std::string(".").append(info.name).append(".")) != std::string_view::npos)
      named = info.event;
  }
  // A frame can have any name, so how text begins counts only if it is not collapsed stacks.
  try {
    return ReadCollapsed(input, named);
  } catch (const LineError&) {
    if (advice != nullptr) throw std::runtime_error(advice);
    throw;
  }
}

Profile Read(const std::string& name, const std::function<ByteReader()>& open) {
  try {
    Input input(open());
    if (!IsGzip(input.Peek(2))) return ReadPlain(input, name);
    Input plain(Gunzip(input));
    return ReadPlain(plain, name);
  } catch (const LineError& error) {
    throw std::runtime_error(
        SafeText(name + ":" + std::to_string(error.line) + ": " + error.what()));
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(SafeText(name + ": " + error.what()));
  } catch (const std::bad_alloc&) {
    throw std::runtime_error(SafeText(name + ": there is not enough memory to read it"));
  }
}

ByteReader Open(const std::string& path) {
  std::shared_ptr<FILE> file(path == "-" ? stdin : std::fopen(path.c_str(), "rbe"),
                             [](FILE* opened) {
                               if (opened != nullptr && opened != stdin) std::fclose(opened);
                             });
  if (file == nullptr) throw std::runtime_error(std::strerror(errno));
  struct stat status {};
  if (fstat(fileno(file.get()), &status) == 0) kInputLimit.Check(status.st_size);
  return [file](char* buffer, size_t size) {
    const size_t count = std::fread(buffer, 1, size, file.get());
    if (std::ferror(file.get()) != 0) throw std::runtime_error(std::strerror(errno));
    return count;
  };
}

}  // namespace

Profile ReadProfile(const std::string& path) {
  return Read(path == "-" ? "standard input" : path, [&] { return Open(path); });
}

Profile ParseProfile(std::string_view bytes, const std::string& name) {
  return Read(name, [&] { return ReaderOf(bytes); });
}

}  // namespace candor
