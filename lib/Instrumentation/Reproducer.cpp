#include "espalier/Instrumentation/Reproducer.h"

#include "IR/Text/Lexer.h"
#include "Support/Format.h"

#include "espalier/Pass/PassManager.h"
#include "espalier/Support/OutputFile.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace espalier;

static constexpr llvm::StringLiteral directiveMark = "#!";

std::string Reproducer::toString() const {
  std::string comments;
  llvm::raw_string_ostream os(comments);
  os << directiveMark << " reproducer " << version << '\n';
  text::printString(os << directiveMark << " pipeline ", pipeline);
  if (verifyEach)
    os << '\n' << directiveMark << " verify-each";
  if (separateWalks)
    os << '\n' << directiveMark << " separate-walks";
  text::printString(os << '\n' << directiveMark << " error ", error);
  os << '\n';
  return comments;
}

/// The comments at the start of `file`, with the marks of directives blanked
/// out, so that positions stay as they are.
static std::string uncoverDirectives(StringRef file) {
  std::string directives;
  file.consume_front("\xef\xbb\xbf");
  while (!file.empty()) {
    StringRef line;
    std::tie(line, file) = file.split('\n');
    if (line.consume_front(directiveMark))
      directives.append(directiveMark.size(), ' ');
    else if (!line.trim().empty() && line.ltrim().front() != '#')
      break;
    directives += (line + "\n").str();
  }
  return directives;
}

Expected<Reproducer> Reproducer::parse(StringRef file) {
  std::string directives = uncoverDirectives(file);
  llvm::BumpPtrAllocator strings;
  text::Lexer lexer(directives, strings);
  if (!lexer.acceptKeyword("reproducer"))
    return formatError("this is not a reproducer, which starts with "
                       "'{} reproducer {}'",
                       directiveMark, version);
  if (int64_t found = lexer.takeInteger(1, INT64_MAX); found > version)
    return formatError("this is a reproducer of version {}; this release reads "
                       "up to version {}",
                       found, version);

  Reproducer reproducer;
  if (!lexer.acceptKeyword("pipeline"))
    lexer.fail("expected 'pipeline'");
  reproducer.pipeline = lexer.takeString().str();
  while (!lexer.atEnd()) {
    if (lexer.acceptKeyword("verify-each"))
      reproducer.verifyEach = true;
    else if (lexer.acceptKeyword("separate-walks"))
      reproducer.separateWalks = true;
    else if (lexer.acceptKeyword("error"))
      reproducer.error = lexer.takeString().str();
    else
      lexer.fail("expected 'verify-each', 'separate-walks' or 'error'");
  }
  if (Error error = lexer.takeError())
    return error;
  return reproducer;
}

Expected<Reproducer> Reproducer::read(StringRef path) {
  auto file = llvm::MemoryBuffer::getFile(path);
  if (!file)
    return formatError("cannot read {}: {}", quote(path),
                       file.getError().message());
  Expected<Reproducer> reproducer = parse((*file)->getBuffer());
  if (!reproducer)
    return addContext(reproducer.takeError(), path);
  return reproducer;
}

Error ReproducerWriter::beforePipeline(const PassManager &pipeline,
                                       Graph &graph) {
  written = false;
  running = &pipeline;
  beforeAll = beforeLastStep = graph.clone();
  clonedAt = graph.allMutations();
  return Error::success();
}

void ReproducerWriter::afterPipeline(const PassManager &, Graph &) {
  ran.clear();
  beforeAll = beforeLastStep = nullptr;
}

Error ReproducerWriter::beforeStep(ArrayRef<const Pass *> passes,
                                   Graph &graph) {
  ran.insert(passes.begin(), passes.end());
  MutationCounts now = graph.allMutations();
  if (std::exchange(clonedAt, now) != now)
    beforeLastStep = graph.clone();
  return Error::success();
}

static std::string spellStep(ArrayRef<const Pass *> passes) {
  SmallVector<std::string> parts;
  for (const Pass *pass : passes)
    parts.push_back(pass->toString());
  return llvm::join(parts, ",");
}

Error ReproducerWriter::stepFailed(ArrayRef<const Pass *> passes, Graph &,
                                   StringRef message) {
  bool wholeRun = passes.empty();
  Reproducer reproducer = settings;
  reproducer.error = message.str();
  auto hasRun = [&](const Pass &pass) { return ran.contains(&pass); };
  reproducer.pipeline =
      wholeRun ? running->toExpandedString(hasRun) : spellStep(passes);

  Error error =
      writeFile(path, reproducer.toString() +
                          toString(wholeRun ? *beforeAll : *beforeLastStep));
  written = !error;
  return addContext(std::move(error), "no reproducer");
}
