#include "Formats/TensorFlow/ListCache.h"

using namespace espalier;
using namespace espalier::tensorflow;

const AttributeList *ListCache::find(Node node, StringRef name,
                                     Attribute &scratch) const {
  for (const NamedAttribute &edit : node.editedAttrs())
    if (edit.name == name)
      return edit.value.getIf<AttributeList>();

  constexpr unsigned fewOutputs = 16;
  if (node.numOutputs() <= fewOutputs) {
    scratch = node.attr(name);
    return scratch.getIf<AttributeList>();
  }
  std::scoped_lock lock(mutex);
  auto [entry, isNew] = decoded.try_emplace({node.source().data(), name.str()});
  if (isNew)
    entry->second = node.attr(name);
  return entry->second.getIf<AttributeList>();
}

std::optional<size_t> ListCache::size(Node node, StringRef name) const {
  Attribute scratch;
  const AttributeList *list = find(node, name, scratch);
  return list ? std::optional(list->size()) : std::nullopt;
}

Attribute ListCache::item(Node node, StringRef name, size_t index) const {
  Attribute scratch;
  const AttributeList *list = find(node, name, scratch);
  return list && index < list->size() ? (*list)[index] : Attribute();
}
