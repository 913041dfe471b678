#include "Formats/Rope.h"

using namespace espalier;

StringRef Rope::save(StringRef bytes) {
  constexpr size_t smallestChunk = 1 << 10;
  constexpr size_t largestChunk = 1 << 20;
  if (!chunk || chunk->capacity() - chunk->size() < bytes.size()) {
    size_t size = chunk ? 2 * chunk->capacity() : smallestChunk;
    chunk = owned.emplace_back(std::make_unique<std::string>()).get();
    chunk->reserve(std::max(bytes.size(), std::min(size, largestChunk)));
  }
  chunk->append(bytes.data(), bytes.size());
  return StringRef(*chunk).take_back(bytes.size());
}

void Rope::adopt(std::string bytes) {
  borrow(*owned.emplace_back(std::make_unique<std::string>(std::move(bytes))));
}

Rope::Gap Rope::leaveGap() {
  lastCanGrow = false;
  return pieces.push({});
}

void Rope::fill(Gap gap, StringRef bytes) {
  pieces[gap] = save(bytes);
  total += bytes.size();
}

void Rope::copyTo(char *destination) const {
  for (StringRef piece : pieces)
    destination = std::copy(piece.begin(), piece.end(), destination);
}

std::string Rope::str() const {
  std::string bytes(total, '\0');
  copyTo(bytes.data());
  return bytes;
}
