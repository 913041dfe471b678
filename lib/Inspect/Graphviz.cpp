/// \file
/// Runs Graphviz.

#include "Support/Format.h"

#include "espalier/Inspect/Draw.h"
#include "espalier/Support/OutputFile.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

#include <array>

using namespace espalier;

/// By PictureFormat. Graphviz calls the formats so too.
static constexpr std::array<llvm::StringLiteral, 4> pictureExtensions = {
    "dot", "svg", "png", "pdf"};

Expected<PictureFormat> espalier::pictureFormatOf(StringRef path) {
  StringRef extension = llvm::sys::path::extension(path).substr(1);
  for (size_t index = 0; index < pictureExtensions.size(); ++index)
    if (extension.equals_insensitive(pictureExtensions[index]))
      return PictureFormat(index);
  return formatError("{} must end in .svg, .png, .pdf or .dot", quote(path));
}

static std::string contentsOrNothing(const Twine &path) {
  auto buffer = llvm::MemoryBuffer::getFile(path);
  return buffer ? (*buffer)->getBuffer().str() : "";
}

Expected<std::string> espalier::renderPicture(StringRef dot,
                                              PictureFormat format) {
  if (format == PictureFormat::Dot)
    return dot.str();
  llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName("dot");
  if (!program)
    return makeError("Graphviz's program 'dot' is not on the PATH; install the "
                     "package 'graphviz', or write a .dot file instead");

  llvm::SmallString<128> folder;
  if (std::error_code cause =
          llvm::sys::fs::createUniqueDirectory("espalier", folder))
    return makeError("cannot make a temporary folder: " + cause.message());
  auto cleanUp = llvm::make_scope_exit(
      [&] { std::ignore = llvm::sys::fs::remove_directories(folder); });
  std::string input = (folder + "/input").str();
  std::string output = (folder + "/output").str();
  std::string log = (folder + "/log").str();
  if (Error error = writeFile(input, dot))
    return error;

  std::string flag = "-T" + pictureExtensions[size_t(format)].str();
  std::string failure;
  int status = llvm::sys::ExecuteAndWait(
      *program, {*program, flag}, {},
      {StringRef(input), StringRef(output), StringRef(log)}, 0, 0, &failure);
  std::string picture = contentsOrNothing(output);
  if (status == 0 && !picture.empty())
    return picture;
  return formatError("Graphviz failed with status {}: {}", status,
                     StringRef(contentsOrNothing(log) + failure).trim());
}
