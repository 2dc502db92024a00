#include "src/walker/code_cache.h"

#include <algorithm>

namespace candor {
namespace {

// The map has a byte for each segment: how far to hop back towards the start of its block.
uintptr_t FindBlock(const VmLayout::CodeHeap& heap, uintptr_t pc) {
  constexpr uint8_t kFree = 0xff;
  size_t segment = (pc - heap.reserved.begin) >> heap.segment_shift;
  // A growing heap is committed before its map is.
  if (heap.segment_map + segment >= Peek<uintptr_t>(heap.map_end_at)) return 0;
  for (uint8_t hop; (hop = Peek<uint8_t>(heap.segment_map + segment)) != 0; segment -= hop) {
    if (hop == kFree || hop > segment) return 0;
  }
  return heap.reserved.begin + (segment << heap.segment_shift);
}

Blob BlobIn(const VmLayout& layout, uintptr_t block, uintptr_t committed_end) {
  const uintptr_t blob = block + layout.heap_block.header_size;
  if (block == 0 || Peek<uint8_t>(block + layout.heap_block.used) != 1 ||
      blob + layout.blob.least_size > committed_end) {
    return {};
  }
  const uintptr_t end = blob + layout.blob.size.In(blob);
  const uintptr_t code = layout.blob.code.In(blob);
  if (code <= blob || code >= end || end > committed_end) return {};
  const bool is_nmethod =
      layout.blob.header_size.In(blob) == static_cast<int32_t>(layout.nmethod.header_size) &&
      code >= blob + layout.nmethod.header_size;
  const int32_t frame_words = layout.blob.frame_words.In(blob);
  return {blob, {code, end}, frame_words > 0 ? frame_words * kWord : 0, is_nmethod};
}

Blob FindInHeap(const VmLayout& layout, const VmLayout::CodeHeap& heap, uintptr_t pc) {
  const auto committed_end = Peek<uintptr_t>(heap.committed_end_at);
  if (pc >= committed_end) return {};
  const Blob blob = BlobIn(layout, FindBlock(heap, pc), committed_end);
  return blob.code.Contains(pc) ? blob : Blob{};
}

}  // namespace

Blob FindBlob(const VmLayout& layout, uintptr_t pc) {
  for (const VmLayout::CodeHeap& heap : layout.heaps) {
    if (heap.reserved.Contains(pc)) return FindInHeap(layout, heap, pc);
  }
  return {};
}

int32_t NewestCompileId(const VmLayout& layout) {
  int32_t newest = 0;
  for (const VmLayout::CodeHeap& heap : layout.heaps) {
    if (heap.segment_map == 0) continue;
    const auto committed_end = Peek<uintptr_t>(heap.committed_end_at);
    const size_t segments = Peek<uintptr_t>(heap.map_end_at) - heap.segment_map;
    for (size_t segment = 0; segment < segments; ++segment) {
      const uintptr_t block = heap.reserved.begin + (segment << heap.segment_shift);
      if (block >= committed_end) break;
      if (Peek<uint8_t>(heap.segment_map + segment) != 0) continue;
      if (const Blob blob = BlobIn(layout, block, committed_end); blob.is_nmethod)
        newest = std::max(newest, layout.nmethod.compile_id.In(blob.address));
    }
  }
  return newest;
}

}  // namespace candor
