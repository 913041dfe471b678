#include "espalier/Pass/Option.h"

#include "Support/Format.h"

#include "espalier/Pass/Pass.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace espalier;

using Strings = std::vector<std::string>;

OptionBase::OptionBase(Pass &owner, StringRef name, StringRef description)
    : optionName(name), help(description) {
  owner.allOptions.push_back(this);
}

OptionBase::~OptionBase() = default;

template <typename T>
std::string Option<T>::syntax() const {
  if constexpr (std::is_same_v<T, bool>)
    return "true|false";
  else if constexpr (std::is_integral_v<T>)
    return std::is_signed_v<T> ? "INTEGER" : "COUNT";
  else if constexpr (std::is_floating_point_v<T>)
    return "NUMBER";
  else
    return std::is_same_v<T, Strings> ? "TEXT,..." : "TEXT";
}

template <typename T>
std::string Option<T>::spelling() const {
  if constexpr (std::is_same_v<T, Strings>)
    return llvm::join(value, ",");
  else
    return formatText("{}", value);
}

template <typename T>
bool Option<T>::parse(StringRef text) {
  if constexpr (std::is_same_v<T, bool>) {
    if (text != "true" && text != "false")
      return false;
    value = text == "true";
  } else if constexpr (std::is_integral_v<T>) {
    return !text.getAsInteger(10, value);
  } else if constexpr (std::is_floating_point_v<T>) {
    return !text.empty() && llvm::to_float(text, value);
  } else if constexpr (std::is_same_v<T, Strings>) {
    SmallVector<StringRef> items;
    text.split(items, ',', -1, /*KeepEmpty=*/false);
    value = Strings(items.begin(), items.end());
  } else {
    value = text.str();
  }
  return true;
}

template class espalier::Option<bool>;
template class espalier::Option<int64_t>;
template class espalier::Option<uint64_t>;
template class espalier::Option<double>;
template class espalier::Option<std::string>;
template class espalier::Option<Strings>;

std::string ChoiceOptionBase::syntax() const {
  return llvm::join(choices, "|");
}

bool ChoiceOptionBase::parse(StringRef text) {
  auto found = llvm::find(choices, text);
  if (found == choices.end())
    return false;
  chosen = size_t(found - choices.begin());
  return true;
}
