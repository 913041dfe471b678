/// \file
/// The fixture for tests of the formats.

#ifndef ESPALIER_UNITTESTS_FORMATS_FORMATTEST_H
#define ESPALIER_UNITTESTS_FORMATS_FORMATTEST_H

#include "BuiltinPassTest.h"
#include "TestFolder.h"

#include <map>

namespace espalier {

/// Builds a protobuf message, field by field, without the code under test.
///
/// \code
///   std::string graph = Proto().bytes(1, Proto().bytes(1, "x").varint(7, 2));
/// \endcode
class Proto {
public:
  Proto &varint(uint32_t number, int64_t value);
  Proto &fixed32(uint32_t number, float value);
  /// A string, a nested message or a packed list.
  Proto &bytes(uint32_t number, const std::string &value);
  /// Fields that are encoded already.
  Proto &raw(const std::string &fields);

  operator std::string() const { return encoded; }
  const std::string &str() const { return encoded; }

private:
  void append(uint64_t value);

  std::string encoded;
};

/// The payloads of the length-delimited fields at `path`, a field number per
/// level of nesting.
std::vector<std::string> fieldsAt(StringRef message, ArrayRef<uint32_t> path);

/// Contents by relative path.
using Files = std::map<std::string, std::string>;

/// The functions that return no Error fail the test if they fail. Warnings go
/// to `warnings`.
class FormatTest : public BuiltinPassTest {
protected:
  FormatTest();

  /// \name Through memory; `name` is that of the file with the graph
  /// @{
  Expected<Model> tryLoad(StringRef name, const std::string &bytes,
                          const Files &others = {});
  Model load(StringRef name, const std::string &bytes,
             const Files &others = {});
  Error loadError(StringRef name, const std::string &bytes,
                  const Files &others = {});

  Files saveAll(const Model &model, StringRef name);
  /// Only the file with the graph.
  std::string save(const Model &model, StringRef name);
  Error saveError(const Model &model, StringRef name);
  /// @}

  /// A model that was not loaded, from the text form.
  Model modelFrom(StringRef text) { return Model(graphFrom(text, opSets)); }

  /// The model, or an empty one after failing the test.
  static Model orEmpty(Expected<Model> model);

  LoadOptions loadOptions;
  SaveOptions saveOptions;
  TestFolder folder;
};

} // namespace espalier

#endif // ESPALIER_UNITTESTS_FORMATS_FORMATTEST_H
