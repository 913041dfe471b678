/// \file
/// GraphDef and every message in it, with the names that text and JSON use.

#ifndef ESPALIER_LIB_FORMATS_TENSORFLOW_GRAPHDEFSCHEMA_H
#define ESPALIER_LIB_FORMATS_TENSORFLOW_GRAPHDEFSCHEMA_H

#include "Formats/ProtoText/Schema.h"

namespace espalier::tensorflow::schema {

extern const proto::Message graphDef;
extern const proto::Message nodeDef;
extern const proto::Message attrValue;
extern const proto::Message tensorProto;
extern const proto::Message tensorShape;
extern const proto::Enum dataType;

} // namespace espalier::tensorflow::schema

#endif // ESPALIER_LIB_FORMATS_TENSORFLOW_GRAPHDEFSCHEMA_H
