/// \file
/// Parses a command's arguments, and prints its help. LLVM's own parser is not
/// used, as it is global and brings options of its own.

#ifndef ESPALIER_TOOL_ARGUMENTS_H
#define ESPALIER_TOOL_ARGUMENTS_H

#include "espalier/Support/Diagnostics.h"

#include <functional>
#include <optional>
#include <vector>

namespace espalier::tool {

/// Binds arguments to variables, which must outlive it.
class Arguments {
public:
  using Handler = std::function<Error(StringRef value)>;

  struct Option {
    StringRef name;
    /// Such as "-o". May be empty.
    StringRef shortName;
    /// What the help calls its value. Empty for a flag.
    StringRef valueName;
    StringRef help;
    StringRef section;
    bool repeats = false;
    Handler handle;
    /// Whether the positional arguments may be left out when it is given.
    bool standsAlone = false;
  };

  /// A required argument that is known by its position.
  void positional(StringRef name, std::string &value);
  /// One that may be left out. It comes after the others.
  void optionalPositional(StringRef name, std::string &value);

  /// The options added from here on are listed under this heading.
  void section(StringRef heading) { currentSection = heading; }

  /// The reference is valid until the next option is added.
  Option &flag(StringRef name, StringRef help, bool &value);
  Option &option(StringRef name, StringRef valueName, StringRef help,
                 Handler handle);
  Option &option(StringRef name, StringRef valueName, StringRef help,
                 std::optional<std::string> &value);
  Option &option(StringRef name, StringRef valueName, StringRef help,
                 std::optional<uint64_t> &value);
  /// May be given several times.
  Option &option(StringRef name, StringRef valueName, StringRef help,
                 std::vector<std::string> &values);

  /// Takes "--name value" and "--name=value". "--" ends the options.
  Error parse(ArrayRef<StringRef> words);

  /// If so, `parse` has stopped there.
  bool wantsHelp() const { return helpWanted; }
  void printOptions(raw_ostream &os) const;

private:
  Expected<const Option &> find(StringRef name) const;
  Error parseOption(ArrayRef<StringRef> &words);

  std::vector<std::pair<StringRef, std::string *>> positionals;
  size_t numRequired = 0;
  std::vector<Option> options;
  std::vector<const Option *> seen;
  StringRef currentSection = "Options";
  bool helpWanted = false;
};

/// Prints `term`, and `text` wrapped in a column beside it.
void printEntry(raw_ostream &os, const Twine &term, StringRef text);

} // namespace espalier::tool

#endif // ESPALIER_TOOL_ARGUMENTS_H
