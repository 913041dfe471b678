#include "espalier/IR/Source.h"

#include "espalier/IR/Node.h"

using namespace espalier;

SourceDecoder::~SourceDecoder() = default;

StringRef SourceDecoder::device(Node) const { return {}; }

std::optional<TensorType> SourceDecoder::type(OutDataAnchor) const {
  return std::nullopt;
}

std::optional<StringRef> SourceDecoder::settings(Node) const {
  return std::nullopt;
}
