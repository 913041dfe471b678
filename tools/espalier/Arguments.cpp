#include "Arguments.h"

#include "llvm/ADT/STLExtras.h"

using namespace espalier;
using namespace espalier::tool;

void Arguments::positional(StringRef name, std::string &value) {
  positionals.emplace_back(name, &value);
  numRequired = positionals.size();
}

void Arguments::optionalPositional(StringRef name, std::string &value) {
  positionals.emplace_back(name, &value);
}

Arguments::Option &Arguments::option(StringRef name, StringRef valueName,
                                     StringRef help, Handler handle) {
  options.push_back(
      {name, {}, valueName, help, currentSection, false, std::move(handle)});
  return options.back();
}

Arguments::Option &Arguments::flag(StringRef name, StringRef help,
                                   bool &value) {
  return option(name, {}, help, [&value](StringRef) {
    value = true;
    return Error::success();
  });
}

Arguments::Option &Arguments::option(StringRef name, StringRef valueName,
                                     StringRef help,
                                     std::optional<std::string> &value) {
  return option(name, valueName, help, [&value](StringRef text) {
    value = text.str();
    return Error::success();
  });
}

Arguments::Option &Arguments::option(StringRef name, StringRef valueName,
                                     StringRef help,
                                     std::optional<uint64_t> &value) {
  return option(name, valueName, help, [&value](StringRef text) -> Error {
    if (text.getAsInteger(10, value.emplace()))
      return makeError("expected a count, not " + quote(text));
    return Error::success();
  });
}

Arguments::Option &Arguments::option(StringRef name, StringRef valueName,
                                     StringRef help,
                                     std::vector<std::string> &values) {
  Option &added = option(name, valueName, help, [&values](StringRef text) {
    values.push_back(text.str());
    return Error::success();
  });
  added.repeats = true;
  return added;
}

Expected<const Arguments::Option &> Arguments::find(StringRef name) const {
  NearestName nearest(name);
  for (const Option &one : options) {
    if (one.name == name || one.shortName == name)
      return one;
    nearest.consider(one.name);
  }
  return makeError("unknown option " + quote(name) + nearest.suggestion());
}

Error Arguments::parseOption(ArrayRef<StringRef> &words) {
  StringRef word = words.front();
  words = words.drop_front();
  auto [name, value] = word.split('=');
  Expected<const Option &> found = find(name);
  if (!found)
    return found.takeError();
  if (!found->repeats && !found->valueName.empty() &&
      llvm::is_contained(seen, &*found))
    return makeError(name + " is given twice");
  seen.push_back(&*found);

  bool hasValue = name.size() < word.size();
  if (found->valueName.empty() && hasValue)
    return makeError(name + " takes no value");
  if (!found->valueName.empty() && !hasValue) {
    if (words.empty() || words.front().take_front(2) == "--")
      return makeError(name + " needs a value: " + found->valueName);
    value = words.front();
    words = words.drop_front();
  }
  return addContext(found->handle(value), name);
}

Error Arguments::parse(ArrayRef<StringRef> words) {
  ArrayRef<StringRef> beforeEnd =
      words.take_until([](StringRef word) { return word == "--"; });
  helpWanted = llvm::is_contained(beforeEnd, "--help") ||
               llvm::is_contained(beforeEnd, "-h");
  if (helpWanted)
    return Error::success();

  SmallVector<StringRef> plain;
  for (ArrayRef<StringRef> rest = beforeEnd; !rest.empty();) {
    if (rest.front().size() < 2 || rest.front().front() != '-') {
      plain.push_back(rest.front());
      rest = rest.drop_front();
    } else if (Error error = parseOption(rest)) {
      return error;
    }
  }
  if (beforeEnd.size() < words.size())
    llvm::append_range(plain, words.drop_front(beforeEnd.size() + 1));

  if (plain.size() < numRequired &&
      llvm::none_of(seen, [](const Option *one) { return one->standsAlone; }))
    return makeError(positionals[plain.size()].first + " is missing");
  if (plain.size() > positionals.size())
    return makeError("unexpected argument " + quote(plain[positionals.size()]));
  for (auto [positional, word] : llvm::zip(positionals, plain))
    *positional.second = word.str();
  return Error::success();
}

void Arguments::printOptions(raw_ostream &os) const {
  StringRef heading;
  for (const Option &one : options) {
    if (std::exchange(heading, one.section) != one.section)
      os << '\n' << heading << ":\n";
    printEntry(os,
               one.shortName + (one.shortName.empty() ? "" : ", ") + one.name +
                   (one.valueName.empty() ? "" : " ") + one.valueName,
               one.help);
  }
}

void tool::printEntry(raw_ostream &os, const Twine &term, StringRef text) {
  constexpr size_t textColumn = 26;
  constexpr size_t lineWidth = 80;
  std::string line = ("  " + term + " ").str();
  auto breakLine = [&] {
    os << StringRef(line).rtrim() << '\n';
    line.clear();
  };
  if (line.size() > textColumn)
    breakLine();
  while (!text.empty()) {
    StringRef word;
    std::tie(word, text) = text.split(' ');
    if (line.size() > textColumn && line.size() + 1 + word.size() > lineWidth)
      breakLine();
    line.resize(std::max(line.size(), textColumn), ' ');
    line += (" " + word).str();
  }
  if (!line.empty())
    breakLine();
}
