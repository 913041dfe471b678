/// \file
/// Reading a list attribute item by item.

#ifndef ESPALIER_LIB_FORMATS_TENSORFLOW_LISTCACHE_H
#define ESPALIER_LIB_FORMATS_TENSORFLOW_LISTCACHE_H

#include "espalier/IR/Node.h"

#include <map>
#include <mutex>

namespace espalier::tensorflow {

/// Decodes the lists of a node with many outputs once, and not for each output.
/// It knows a node by its bytes in the file, so it serves one model. Safe to
/// call from several threads.
class ListCache {
public:
  /// Nothing if the attribute `name` is not a list.
  std::optional<size_t> size(Node node, StringRef name) const;
  /// Does not exist() if there is no such item.
  Attribute item(Node node, StringRef name, size_t index) const;

private:
  /// The result may live in `scratch`.
  const AttributeList *find(Node node, StringRef name,
                            Attribute &scratch) const;

  mutable std::mutex mutex;
  mutable std::map<std::pair<const char *, std::string>, Attribute> decoded;
};

} // namespace espalier::tensorflow

#endif // ESPALIER_LIB_FORMATS_TENSORFLOW_LISTCACHE_H
