#include "Inspect/Table.h"

#include "Support/Format.h"

#include "llvm/Support/Unicode.h"
#include "llvm/Support/raw_ostream.h"

using namespace espalier;
using namespace espalier::inspect;

static size_t widthOf(StringRef text) {
  int width = llvm::sys::unicode::columnWidthUTF8(text);
  return width < 0 ? text.size() : size_t(width);
}

void Table::add(std::vector<std::string> cells) {
  while (!cells.empty() && cells.back().empty())
    cells.pop_back();
  for (std::string &cell : cells)
    cell = printable(cell);
  rows.push_back(std::move(cells));
}

void Table::print(raw_ostream &os, unsigned indent) const {
  // A wider cell shifts only its own row.
  constexpr size_t widest = 72;
  std::vector<size_t> widths(tones.size());
  for (const std::vector<std::string> &row : rows)
    for (size_t column = 0; column + 1 < row.size(); ++column)
      if (size_t width = widthOf(row[column]); width <= widest)
        widths[column] = std::max(widths[column], width);

  for (const std::vector<std::string> &row : rows) {
    os.indent(indent);
    for (size_t column = 0; column < row.size(); ++column) {
      os << paint(tones[column], row[column]);
      if (column + 1 < row.size())
        os.indent(unsigned(2 + widths[column] -
                           std::min(widths[column], widthOf(row[column]))));
    }
    os << '\n';
  }
}

std::string inspect::amount(uint64_t number, StringRef noun) {
  return formatText("{} {}{}", grouped(number), noun, number == 1 ? "" : "s");
}

std::string inspect::byteSize(uint64_t bytes) {
  if (bytes < 1000)
    return formatText("{} B", bytes);
  StringRef prefixes = "KMGTPE";
  double size = double(bytes) / 1000;
  for (; size >= 999.95; size /= 1000)
    prefixes = prefixes.drop_front();
  return formatText("{:.1f} {}B", size, prefixes.front());
}
