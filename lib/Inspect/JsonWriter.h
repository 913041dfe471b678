/// \file
/// Writes JSON, and sees to the commas. LLVM's writer does not compile with
/// every compiler that must build this.

#ifndef ESPALIER_LIB_INSPECT_JSONWRITER_H
#define ESPALIER_LIB_INSPECT_JSONWRITER_H

#include "espalier/Support/Json.h"

#include "llvm/Support/raw_ostream.h"

namespace espalier::inspect {

class JsonWriter {
public:
  explicit JsonWriter(raw_ostream &os) : os(os) {}

  /// Starts a member of an object. Its value comes next.
  JsonWriter &operator[](StringRef key) {
    separate() << jsonString(key) << ": ";
    isFirst = true;
    return *this;
  }

  void string(StringRef text) { separate() << jsonString(text); }
  void stringOrNull(StringRef text) { text.empty() ? null() : string(text); }
  void number(uint64_t value) { separate() << value; }
  void boolean(bool value) { separate() << (value ? "true" : "false"); }
  void null() { separate() << "null"; }

  void object(function_ref<void()> members) { nest('{', members, '}'); }
  void array(function_ref<void()> items) { nest('[', items, ']'); }

  /// An array, with the members that `write` gives each of `items`.
  template <typename Range, typename Write>
  void objects(const Range &items, Write write) {
    array([&] {
      for (const auto &item : items)
        object([&] { write(item); });
    });
  }

  /// An array of the labels of nodes or values.
  template <typename Range>
  void labels(const Range &items) {
    array([&] {
      for (auto item : items)
        item ? string(item.label()) : null();
    });
  }

private:
  raw_ostream &separate() {
    return os << (std::exchange(isFirst, false) ? "" : ", ");
  }

  void nest(char open, function_ref<void()> write, char close) {
    separate() << open;
    isFirst = true;
    write();
    isFirst = false;
    os << close;
  }

  raw_ostream &os;
  bool isFirst = true;
};

} // namespace espalier::inspect

#endif // ESPALIER_LIB_INSPECT_JSONWRITER_H
