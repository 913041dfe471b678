/// \file
/// The field numbers of ONNX's messages.

#ifndef ESPALIER_LIB_FORMATS_ONNX_SCHEMA_H
#define ESPALIER_LIB_FORMATS_ONNX_SCHEMA_H

#include "Formats/Wire.h"

namespace espalier::onnx {

using wire::bytesField;
using wire::Field;
using wire::fixed32Field;
using wire::Key;
using wire::varintField;

/// The IR versions that brought in what matters here.
struct IrVersion {
  static constexpr int64_t opSetImports = 3;
  /// An initializer need not be an input, and one that is can be overridden.
  static constexpr int64_t freeInitializers = 4;
  static constexpr int64_t functions = 8;
  static constexpr int64_t overloads = 10;
  static constexpr int64_t functionValueInfo = 10;
};

struct ModelProto {
  static constexpr Key irVersion = varintField(1);
  static constexpr Key producerName = bytesField(2);
  static constexpr Key producerVersion = bytesField(3);
  static constexpr Key graph = bytesField(7);
  static constexpr Key opSetImport = bytesField(8);
  static constexpr Key trainingInfo = bytesField(20);
  static constexpr Key function = bytesField(25);
};

struct OperatorSetIdProto {
  static constexpr Key domain = bytesField(1);
  static constexpr Key version = varintField(2);
};

struct StringEntry {
  static constexpr Key key = bytesField(1);
  static constexpr Key value = bytesField(2);
};

struct TrainingInfoProto {
  static constexpr Key initialization = bytesField(1);
  static constexpr Key algorithm = bytesField(2);
  static constexpr Key initializationBinding = bytesField(3);
  static constexpr Key updateBinding = bytesField(4);
};

struct GraphProto {
  static constexpr Key node = bytesField(1);
  static constexpr Key name = bytesField(2);
  static constexpr Key initializer = bytesField(5);
  static constexpr Key input = bytesField(11);
  static constexpr Key output = bytesField(12);
  static constexpr Key valueInfo = bytesField(13);
  static constexpr Key annotation = bytesField(14);
  static constexpr Key sparseInitializer = bytesField(15);
};

struct FunctionProto {
  static constexpr Key name = bytesField(1);
  static constexpr Key input = bytesField(4);
  static constexpr Key output = bytesField(5);
  static constexpr Key node = bytesField(7);
  static constexpr Key opSetImport = bytesField(9);
  static constexpr Key domain = bytesField(10);
  static constexpr Key attributeDefault = bytesField(11);
  static constexpr Key valueInfo = bytesField(12);
  static constexpr Key overload = bytesField(13);
};

struct TensorAnnotation {
  static constexpr Key tensorName = bytesField(1);
  static constexpr Key parameter = bytesField(2);
};

struct NodeProto {
  static constexpr Key input = bytesField(1);
  static constexpr Key output = bytesField(2);
  static constexpr Key name = bytesField(3);
  static constexpr Key opType = bytesField(4);
  static constexpr Key attribute = bytesField(5);
  static constexpr Key domain = bytesField(7);
  static constexpr Key overload = bytesField(8);
  static constexpr Key deviceConfiguration = bytesField(10);
};

struct DeviceConfiguration {
  static constexpr Key shardingSpec = bytesField(2);
  static constexpr Key shardedTensor = bytesField(1);
};

struct AttributeProto {
  static constexpr Key name = bytesField(1);
  static constexpr Key f = fixed32Field(2);
  static constexpr Key i = varintField(3);
  static constexpr Key s = bytesField(4);
  static constexpr Key t = bytesField(5);
  static constexpr Key g = bytesField(6);
  static constexpr Key floats = fixed32Field(7);
  static constexpr Key packedFloats = bytesField(7);
  static constexpr Key ints = varintField(8);
  static constexpr Key packedInts = bytesField(8);
  static constexpr Key strings = bytesField(9);
  static constexpr Key tensors = bytesField(10);
  static constexpr Key graphs = bytesField(11);
  static constexpr Key docString = bytesField(13);
  static constexpr Key type = varintField(20);
  static constexpr Key reference = bytesField(21);
  static constexpr Key sparseTensor = bytesField(22);
  static constexpr Key sparseTensors = bytesField(23);
};

enum class AttributeType : uint8_t {
  Undefined,
  Float,
  Int,
  String,
  Tensor,
  Graph,
  Floats,
  Ints,
  Strings,
  Tensors,
  Graphs,
  SparseTensor,
};

struct TensorProto {
  static constexpr Key dims = varintField(1);
  static constexpr Key dataType = varintField(2);
  static constexpr Key segment = bytesField(3);
  static constexpr Key stringData = bytesField(6);
  static constexpr Key name = bytesField(8);
  static constexpr Key rawData = bytesField(9);
  static constexpr Key docString = bytesField(12);
  static constexpr Key externalData = bytesField(13);
  static constexpr Key dataLocation = varintField(14);
  static constexpr Key metadata = bytesField(16);
  static constexpr uint64_t externalLocation = 1;
};

struct SparseTensorProto {
  static constexpr Key values = bytesField(1);
  static constexpr Key indices = bytesField(2);
  static constexpr Key dims = varintField(3);
};

struct ValueInfoProto {
  static constexpr Key name = bytesField(1);
  static constexpr Key type = bytesField(2);
};

struct TypeProto {
  static constexpr Key tensor = bytesField(1);
  static constexpr Key sequence = bytesField(4);
  static constexpr Key denotation = bytesField(6);
  static constexpr Key optional = bytesField(9);
  /// The fields of `tensor`.
  static constexpr Key elementType = varintField(1);
  static constexpr Key shape = bytesField(2);
};

struct TensorShapeProto {
  static constexpr Key dim = bytesField(1);
  static constexpr Key dimValue = varintField(1);
  static constexpr Key dimParam = bytesField(2);
};

} // namespace espalier::onnx

#endif // ESPALIER_LIB_FORMATS_ONNX_SCHEMA_H
