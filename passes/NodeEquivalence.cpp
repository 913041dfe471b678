#include "NodeEquivalence.h"

#include "llvm/ADT/STLExtras.h"

#include <bit>
#include <numeric>

using namespace espalier;

namespace {

enum Detail : uint8_t { Outline, Sample, Whole };

/// A node, with its value if it is a constant.
struct Candidate {
  explicit Candidate(Node node) : node(node), value(node.constantValue()) {}

  /// A small constant is hashed whole at once.
  bool isWeight() const { return value && value->numElements() > 16; }

  Node node;
  std::optional<Tensor> value;
};

} // namespace

static uint64_t mix(uint64_t hash, uint64_t word) {
  hash = (std::rotl(hash, 29) ^ word) * 0x9e3779b97f4a7c15U + 1;
  return hash ^ (hash >> 32);
}

static uint64_t hashShape(const Shape &shape) {
  uint64_t hash = 0;
  for (int64_t size : shape.dims())
    hash = mix(hash, uint64_t(size));
  return hash;
}

/// The same however often the payload repeats its last element.
static uint64_t hashPayload(const Tensor &tensor) {
  StringRef bytes = tensor.bytes();
  size_t width = byteWidth(tensor.elementType());
  while (width && bytes.size() > width &&
         bytes.take_back(width) == bytes.drop_back(width).take_back(width))
    bytes = bytes.drop_back(width);
  return hashBytes(bytes);
}

static uint64_t hashSample(const Tensor &tensor) {
  if (byteWidth(tensor.elementType()) == 0)
    return tensor.bytes().size();
  uint64_t hash = 0;
  int64_t count = tensor.numElements();
  for (int64_t start : {int64_t(0), count - 8})
    for (int64_t index = start; index < start + 8; ++index)
      hash = mix(hash, hashBytes(tensor.elementBytes(index)));
  return hash;
}

static uint64_t hashAttribute(const Attribute &attribute) {
  return attribute.visit([]<typename T>(const T &value) -> uint64_t {
    if constexpr (std::is_same_v<T, float>)
      return std::bit_cast<uint32_t>(value);
    else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>)
      return uint64_t(value);
    else if constexpr (std::is_same_v<T, std::string>)
      return hashBytes(value);
    else if constexpr (std::is_same_v<T, OpaqueValue>)
      return hashBytes(value.bytes);
    else if constexpr (std::is_same_v<T, Shape>)
      return hashShape(value);
    else if constexpr (std::is_same_v<T, Tensor>)
      return mix(hashShape(value.shape()), hashPayload(value));
    else if constexpr (std::is_same_v<T, AttributeList>)
      return std::accumulate(value.begin(), value.end(), uint64_t(0),
                             [](uint64_t hash, const Attribute &item) {
                               return mix(hash, hashAttribute(item));
                             });
    else
      return 0;
  });
}

static uint64_t hashSettings(Node node) {
  uint64_t hash = mix(hashBytes(node.device()), node.opId().index());
  for (const NamedAttribute &attribute : node.attrs())
    if (!node.graph().semantics().isAnnotation(node, attribute.name))
      hash = mix(mix(hash, hashBytes(attribute.name)),
                 hashAttribute(attribute.value));
  return hash;
}

static bool commutes(Node node) {
  return node.numInputs() == 2 && node.refinedTraits().has(Trait::Commutative);
}

static uint64_t hashOutline(const Candidate &candidate) {
  Node node = candidate.node;
  uint64_t hash = 0;
  for (Node predecessor : node.inControl())
    hash += mix(1, predecessor.id().index());
  if (const std::optional<Tensor> &value = candidate.value)
    return mix(mix(mix(hash, uint64_t(value->elementType())),
                   hashShape(value->shape())),
               candidate.isWeight() ? 0 : hashPayload(*value));

  bool ordered = !commutes(node);
  for (OutDataAnchor operand : node.operands()) {
    uint64_t word =
        mix(2, uint64_t(operand.node().id().index()) << 32 | operand.index());
    hash = ordered ? mix(hash, word) : hash + word;
  }
  return mix(hash, node.opId().index());
}

/// Adds the detail that comes after `known`.
static uint64_t refine(uint64_t hash, const Candidate &candidate,
                       Detail known) {
  if (known == Outline && candidate.isWeight())
    return mix(hash, hashSample(*candidate.value));
  if (known == Sample && candidate.isWeight())
    return mix(hash, hashPayload(*candidate.value));
  return mix(hash, hashSettings(candidate.node));
}

static bool haveSameInputs(Node a, Node b) {
  auto crosswise = [&] {
    return commutes(a) && a.operand(0) == b.operand(1) &&
           a.operand(1) == b.operand(0);
  };
  if (a.numInputs() != b.numInputs() ||
      !(std::equal(a.operands().begin(), a.operands().end(),
                   b.operands().begin()) ||
        crosswise()))
    return false;
  auto awaitedBy = [](Node node) {
    return [node](Node other) { return node.inControl().contains(other); };
  };
  return llvm::all_of(a.inControl(), awaitedBy(b)) &&
         llvm::all_of(b.inControl(), awaitedBy(a));
}

static bool haveSameOutputs(Node a, Node b) {
  const OpSemantics &semantics = a.graph().semantics();
  // Which optional outputs are asked for may change what the others are.
  auto isAsked = [](OutDataAnchor value) {
    return value.hasUses() || !value.name().empty();
  };
  if (a.numOutputs() != b.numOutputs())
    return semantics.countOutputs(a) == semantics.countOutputs(b);
  for (auto [left, right] : llvm::zip(a.outputs(), b.outputs()))
    if (semantics.namesValues()
            ? a.numOutputs() > 1 && isAsked(left) != isAsked(right)
            : left.declaredType() != right.declaredType())
      return false;
  return true;
}

/// All but the value of a constant.
static bool areAlike(Node a, const Candidate &candidate) {
  Node b = candidate.node;
  // A format may have several ops for a constant, such as its initializers.
  bool alike =
      a.opId() == b.opId() || (candidate.value && a.is(Trait::Constant) &&
                               a.graph().semantics().namesValues());
  return alike && haveSameInputs(a, b) && haveSameOutputs(a, b) &&
         a.hasSettingsOf(b);
}

bool DistinctNodes::hasValue(Node member, const Tensor &value) {
  auto [entry, isNew] = values.try_emplace(member.id().index());
  if (isNew)
    entry->second = member.constantValue();
  return entry->second == value;
}

DistinctNodes::EntryId DistinctNodes::insert(uint64_t hash, Node node) {
  EntryId existing =
      index.insert(uint32_t(hash), entries.nextId(),
                   [&](EntryId id) { return entries[id].hash == hash; });
  if (!existing)
    entries.push({hash, node.id(), false});
  return existing;
}

/// Null unless exactly one node waits for `node`.
static Node onlyWaiterOf(Node node) {
  OutControlAnchor waiters = node.outControl();
  return !waiters.empty() && std::next(waiters.begin()) == waiters.end()
             ? *waiters.begin()
             : Node();
}

static bool isLoner(Node node) {
  return llvm::any_of(node.operands(),
                      [](OutDataAnchor operand) {
                        return operand && operand.hasOneUse();
                      }) ||
         llvm::any_of(node.inControl(), [](Node predecessor) {
           return bool(onlyWaiterOf(predecessor));
         });
}

Node DistinctNodes::findOrInsert(Node node) {
  if (!isLoner(node))
    return lookUp(node);
  loners.insert(node);
  return {};
}

void DistinctNodes::willGainSuccessors(Node node) {
  auto enrol = [&](Node successor) {
    if (!successor || !loners.contains(successor))
      return;
    loners.erase(successor);
    lookUp(successor);
  };
  for (OutDataAnchor output : node.outputs())
    if (output.hasOneUse())
      enrol((*output.uses().begin()).node());
  enrol(onlyWaiterOf(node));
}

Node DistinctNodes::lookUp(Node node) {
  Candidate candidate(node);
  if (node.is(Trait::Constant) && !candidate.value)
    return {};
  Detail finest = candidate.isWeight() ? Whole : Sample;
  uint64_t hash = hashOutline(candidate);
  for (Detail known = Outline;; known = Detail(known + 1)) {
    EntryId entry = insert(hash, node);
    if (!entry)
      return {};
    Node member = node.graph().node(entries[entry].node);
    if ((known > Outline || !candidate.isWeight()) &&
        areAlike(member, candidate) &&
        (!candidate.value || hasValue(member, *candidate.value)))
      return member;
    if (known == finest)
      return {};
    if (!std::exchange(entries[entry].refined, true))
      insert(refine(hash, Candidate(member), known), member);
    hash = refine(hash, candidate, known);
  }
}
