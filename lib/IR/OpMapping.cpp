#include "IR/ParsedMappings.h"

#include "espalier/IR/Text.h"

#include "llvm/ADT/StringExtras.h"

using namespace espalier;
using namespace espalier::detail;
using WordRole = MappingWord::Role;

static bool parseLiteral(StringRef text, Attribute &literal) {
  return !llvm::errorToBool(parseAttribute(text).moveInto(literal));
}

static bool parseOperandWord(StringRef text, MappingWord &word) {
  if (text == "_")
    return true;
  if (text.consume_front("$")) {
    word.role = text.consume_back("...") ? WordRole::Inputs : WordRole::Input;
    return !text.getAsInteger(10, word.index);
  }
  auto [name, literal] = text.split('=');
  word.role = name.empty() ? WordRole::Literal : WordRole::Attribute;
  word.name = name;
  return literal.empty() || parseLiteral(literal, word.value);
}

static bool parseOtherWord(StringRef text, MappingWord &word) {
  word.name = text.take_until([](char c) { return c == '=' || c == ':'; });
  text = text.drop_front(word.name.size());
  if (text.consume_front("=")) {
    word.role =
        text.consume_front("=") ? WordRole::Required : WordRole::Default;
    return parseLiteral(text, word.value);
  }
  word.role = text.empty()   ? WordRole::Ignored
              : text == ":#" ? WordRole::NumInputs
              : text == ":>" ? WordRole::NumOutputs
                             : WordRole::TypeOf;
  return word.role != WordRole::TypeOf ||
         !text.drop_front().getAsInteger(10, word.index);
}

static void parseWords(ParsedMapping &mapping) {
  SmallVector<StringRef, 16> words;
  llvm::SplitString(mapping.source.operands, words);
  bool pastOperands = false;
  for (StringRef text : words) {
    if (text == "|") {
      pastOperands = true;
    } else if (text == "*" || text == "!") {
      mapping.allowsAnything |= text == "*";
      mapping.canCreate = false;
    } else if (pastOperands) {
      mapping.isValid &= parseOtherWord(text, mapping.others.emplace_back());
    } else {
      mapping.isValid &=
          parseOperandWord(text, mapping.operands.emplace_back());
      mapping.numTrailing += mapping.operands.back().index < 0;
    }
  }
}

static void addMapping(ParsedMappings &table, const OpMapping &source,
                       bool overrides) {
  ParsedMapping &mapping = table.all.emplace_back();
  mapping.source = source;
  mapping.overrides = overrides;
  parseWords(mapping);
  SmallVector<StringRef> ops;
  llvm::SplitString(mapping.source.ops, ops);
  for (StringRef op : ops) {
    auto &list = table.byOp[op];
    list.insert(overrides ? list.begin() : list.end(), &mapping);
  }
  if (mapping.canCreate && !mapping.operands.empty())
    table.creating[size_t(source.kind)].push_back(&mapping);
}

OpMappings::OpMappings(ArrayRef<OpMapping> mappings) {
  auto table = std::make_shared<ParsedMappings>();
  for (const OpMapping &mapping : mappings)
    addMapping(*table, mapping, false);
  contents = std::move(table);
}

OpMappings OpMappings::with(const OpMapping &mapping) const {
  auto table = std::make_shared<ParsedMappings>();
  if (contents)
    for (const ParsedMapping &earlier : contents->all)
      addMapping(*table, earlier.source, earlier.overrides);
  addMapping(*table, mapping, true);
  OpMappings extended;
  extended.contents = std::move(table);
  return extended;
}
