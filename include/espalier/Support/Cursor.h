/// \file
/// Ranges over values that are computed on the fly and allocate nothing.

#ifndef ESPALIER_SUPPORT_CURSOR_H
#define ESPALIER_SUPPORT_CURSOR_H

#include "llvm/ADT/iterator.h"
#include "llvm/ADT/iterator_range.h"

namespace espalier::detail {

/// Makes an iterator of a cursor: a type with a `Value`, `get()`, `advance()`
/// and a comparable member `position`.
template <typename Cursor>
class CursorIterator : public llvm::iterator_facade_base<
                           CursorIterator<Cursor>, std::forward_iterator_tag,
                           typename Cursor::Value, std::ptrdiff_t,
                           typename Cursor::Value *, typename Cursor::Value> {
public:
  CursorIterator() = default;
  explicit CursorIterator(Cursor cursor) : cursor(cursor) {}

  typename Cursor::Value operator*() const { return cursor.get(); }
  CursorIterator &operator++() {
    cursor.advance();
    return *this;
  }
  CursorIterator operator++(int) {
    CursorIterator old = *this;
    cursor.advance();
    return old;
  }
  bool operator==(const CursorIterator &other) const {
    return cursor.position == other.cursor.position;
  }
  bool operator!=(const CursorIterator &other) const {
    return !(*this == other);
  }

private:
  Cursor cursor;
};

template <typename Cursor>
using CursorRange = llvm::iterator_range<CursorIterator<Cursor>>;

template <typename Cursor>
CursorRange<Cursor> makeRange(Cursor first, Cursor last) {
  return {CursorIterator<Cursor>(first), CursorIterator<Cursor>(last)};
}

} // namespace espalier::detail

#endif // ESPALIER_SUPPORT_CURSOR_H
