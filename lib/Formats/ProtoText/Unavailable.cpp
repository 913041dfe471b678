/// \file
/// Takes the place of Libprotobuf.cpp in a build without that library.

#include "Formats/ProtoText/ProtoText.h"

using namespace espalier;

static Error unavailable() {
  return makeError("this build has no support for protobuf text; configure it "
                   "with -DESPALIER_PROTOBUF_TEXT=ON");
}

Expected<std::string> proto::parseText(StringRef, const Message &) {
  return unavailable();
}

Error proto::convertToText(Rope &, const Message &, const WarningHandler &) {
  return unavailable();
}
