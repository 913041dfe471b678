/// \file
/// The weights of a TF.js model, where they lie in its shards.

#ifndef ESPALIER_LIB_FORMATS_TFJS_WEIGHTS_H
#define ESPALIER_LIB_FORMATS_TFJS_WEIGHTS_H

#include "Formats/TensorFlow/Attributes.h"

#include "espalier/IR/Graph.h"
#include "espalier/Support/HashIndex.h"

namespace espalier {
class ModelSource;
} // namespace espalier

namespace espalier::tfjs {

/// The attribute that holds a constant's value.
inline constexpr llvm::StringLiteral valueAttribute = "value";

struct Weight {
  StringRef name;
  /// Its WeightEntry.
  StringRef entry;
  /// Within all shards, joined.
  uint64_t offset = 0;
  uint64_t size = 0;
  uint32_t group = 0;
  /// Whether it was the value of a node when the model was loaded, or was
  /// overridden by a later one.
  bool isClaimed = false;
};

class WeightTable {
public:
  /// Reads the manifest in `model` and maps the shards.
  Error read(StringRef model, ModelSource &source, const WarningHandler &warn);
  /// Notes which weights the constants of `model` stand for.
  void claim(const Graph &model);

  ArrayRef<Weight> weights() const { return {all.begin(), all.end()}; }
  /// Each is a WeightGroup.
  ArrayRef<StringRef> groups() const { return manifest; }

  /// Null if there is none.
  const Weight *find(StringRef name) const;
  /// The weight of a loaded constant, whatever it is called now, or null.
  const Weight *weightOf(Node constant) const;

  /// The stored bytes, a piece per shard.
  SmallVector<StringRef, 2> piecesOf(uint64_t offset, uint64_t size) const;

  /// The values as `wanted`, or as stored if that is Unknown. Nothing if TF.js
  /// would not compute with them as with `wanted`.
  std::optional<Tensor> decode(const Weight &weight, ElementType wanted) const;

private:
  using WeightId = Id<Weight>;

  struct Shard {
    StringRef bytes;
    uint64_t end;
  };

  /// Returns the path of the last.
  Expected<StringRef> addShards(StringRef group, ModelSource &source);
  Error addWeight(StringRef entry, uint32_t group);
  uint64_t measureStrings(uint64_t offset, uint64_t count) const;
  std::string join(uint64_t offset, uint64_t size) const;
  WeightId idOf(StringRef name) const;
  uint64_t available() const { return shards.empty() ? 0 : shards.back().end; }

  std::vector<StringRef> manifest;
  std::vector<Shard> shards;
  DenseArray<WeightId, Weight> all;
  HashIndex<WeightId> byName;
  /// The end of the last weight.
  uint64_t needed = 0;
};

/// Gives each constant its weight as the attribute `value`.
class WeightDecoder final : public tensorflow::NodeDefDecoder {
public:
  explicit WeightDecoder(std::shared_ptr<const WeightTable> weights)
      : weights(std::move(weights)) {}

  Attribute attribute(Node node, StringRef name) const override;
  std::vector<NamedAttribute> attributes(Node node) const override;
  std::optional<StringRef> settings(Node node) const override;

private:
  std::shared_ptr<const WeightTable> weights;
};

/// The name that `node` has in the file. Empty if it was not loaded.
StringRef loadedName(Node node);

/// The type that holds `value` exactly in a shard, or Unknown if none does.
ElementType storageTypeOf(const Tensor &value);

} // namespace espalier::tfjs

#endif // ESPALIER_LIB_FORMATS_TFJS_WEIGHTS_H
