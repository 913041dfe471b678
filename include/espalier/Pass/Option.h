/// \file
/// Typed options of a pass, set as in `prune{drop-inputs=true}`.

#ifndef ESPALIER_PASS_OPTION_H
#define ESPALIER_PASS_OPTION_H

#include "espalier/Support/Diagnostics.h"

#include <vector>

namespace espalier {

class Pass;

class OptionBase {
public:
  OptionBase(const OptionBase &) = delete;
  OptionBase &operator=(const OptionBase &) = delete;
  virtual ~OptionBase();

  StringRef name() const { return optionName; }
  StringRef description() const { return help; }

  /// What it accepts, such as "true|false" or "INTEGER".
  virtual std::string syntax() const = 0;
  /// The current value, as a pipeline would spell it.
  virtual std::string spelling() const = 0;

protected:
  /// The strings must outlive the pass.
  OptionBase(Pass &owner, StringRef name, StringRef description);

private:
  friend class Pass;

  /// Returns whether `text` was a valid value.
  virtual bool parse(StringRef text) = 0;

  StringRef optionName;
  StringRef help;
};

/// A member of a pass. `T` is bool, int64_t, uint64_t, double, std::string, or
/// std::vector<std::string>, which is spelled with commas.
///
/// \code
///   Option<int64_t> limit{*this, "limit", "Most nodes to fuse", 4};
/// \endcode
template <typename T>
class Option final : public OptionBase {
public:
  Option(Pass &owner, StringRef name, StringRef description, T initial = T())
      : OptionBase(owner, name, description), value(std::move(initial)) {}

  const T &operator*() const { return value; }
  const T *operator->() const { return &value; }

  std::string syntax() const override;
  std::string spelling() const override;

private:
  bool parse(StringRef text) override;

  T value;
};

extern template class Option<bool>;
extern template class Option<int64_t>;
extern template class Option<uint64_t>;
extern template class Option<double>;
extern template class Option<std::string>;
extern template class Option<std::vector<std::string>>;

class ChoiceOptionBase : public OptionBase {
public:
  std::string syntax() const override;
  std::string spelling() const override { return choices[chosen].str(); }

protected:
  ChoiceOptionBase(Pass &owner, StringRef name, StringRef description,
                   ArrayRef<StringRef> choices)
      : OptionBase(owner, name, description), choices(choices.vec()) {}

  size_t index() const { return chosen; }

private:
  bool parse(StringRef text) override;

  std::vector<StringRef> choices;
  size_t chosen = 0;
};

/// An option whose value is an `Enum`. `choices` names the enumerators in
/// order, and the first is the default.
template <typename Enum>
class ChoiceOption final : public ChoiceOptionBase {
public:
  ChoiceOption(Pass &owner, StringRef name, StringRef description,
               ArrayRef<StringRef> choices)
      : ChoiceOptionBase(owner, name, description, choices) {}

  Enum operator*() const { return Enum(index()); }
};

} // namespace espalier

#endif // ESPALIER_PASS_OPTION_H
