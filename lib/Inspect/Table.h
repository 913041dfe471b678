/// \file
/// Text in columns, and amounts in words.

#ifndef ESPALIER_LIB_INSPECT_TABLE_H
#define ESPALIER_LIB_INSPECT_TABLE_H

#include "espalier/Inspect/Style.h"

#include <vector>

namespace espalier::inspect {

class Table {
public:
  /// One tone for each column.
  Table(Palette paint, std::vector<Tone> tones)
      : paint(paint), tones(std::move(tones)) {}

  /// The cells may hold any bytes, and may be fewer than the columns.
  void add(std::vector<std::string> cells);
  bool empty() const { return rows.empty(); }
  void print(raw_ostream &os, unsigned indent = 2) const;

private:
  Palette paint;
  std::vector<Tone> tones;
  std::vector<std::vector<std::string>> rows;
};

/// "1 node", "1,200 nodes".
std::string amount(uint64_t number, StringRef noun);

/// "46.7 KB".
std::string byteSize(uint64_t bytes);

} // namespace espalier::inspect

#endif // ESPALIER_LIB_INSPECT_TABLE_H
