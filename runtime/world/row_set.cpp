#include "runtime/world/row_set.h"

#include <algorithm>

namespace bsm {
namespace {

constexpr size_t kLargestChunk = 1024;

} // namespace

RowSet::RowSet(std::span<const Slot> sorted) {
  for (size_t first = 0; first < sorted.size(); first += kLargestChunk) {
    const auto part = sorted.subspan(first, std::min(kLargestChunk, sorted.size() - first));
    chunks_.emplace_back(part.begin(), part.end());
  }
}

size_t RowSet::countUpTo(Slot last) const {
  size_t total = 0;
  for (const Chunk& chunk : chunks_)
    total += std::ranges::count_if(chunk, [=](Slot slot) { return slot <= last; });
  return total;
}

/// The first chunk that does not end before `slot`, or else the last.
size_t RowSet::chunkFor(Slot slot) const {
  return std::partition_point(chunks_.begin(), chunks_.end() - 1,
                              [&](const Chunk& chunk) { return chunk.back() < slot; }) -
         chunks_.begin();
}

bool RowSet::contains(Slot slot) const {
  return !chunks_.empty() && std::ranges::binary_search(chunks_[chunkFor(slot)], slot);
}

bool RowSet::insert(Slot slot) {
  if (chunks_.empty()) {
    chunks_.push_back({slot});
    return true;
  }
  const size_t position = chunkFor(slot);
  Chunk& chunk = chunks_[position];
  const auto place = chunk.back() < slot ? chunk.end() : std::ranges::lower_bound(chunk, slot);
  if (place != chunk.end() && *place == slot)
    return false;
  chunk.insert(place, slot);
  if (chunk.size() > kLargestChunk) {
    Chunk upper(chunk.begin() + kLargestChunk / 2, chunk.end());
    chunk.resize(kLargestChunk / 2);
    chunk.shrink_to_fit();
    chunks_.insert(chunks_.begin() + position + 1, std::move(upper));
  }
  return true;
}

bool RowSet::erase(Slot slot) {
  if (chunks_.empty())
    return false;
  const size_t position = chunkFor(slot);
  Chunk& chunk = chunks_[position];
  const auto place = std::ranges::lower_bound(chunk, slot);
  if (place == chunk.end() || *place != slot)
    return false;
  chunk.erase(place);
  if (chunk.empty())
    chunks_.erase(chunks_.begin() + position);
  return true;
}

} // namespace bsm
