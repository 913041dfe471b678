#include "Formats/TensorFlow/GraphDefSchema.h"

namespace espalier::tensorflow::schema {

using namespace proto;

/// It contains itself.
extern const Message fullType;

// NOLINTBEGIN(modernize-avoid-c-arrays): each table sets its own size.

static constexpr Enumerator dataTypeValues[] = {
    {"DT_INVALID", 0},
    {"DT_FLOAT", 1},
    {"DT_DOUBLE", 2},
    {"DT_INT32", 3},
    {"DT_UINT8", 4},
    {"DT_INT16", 5},
    {"DT_INT8", 6},
    {"DT_STRING", 7},
    {"DT_COMPLEX64", 8},
    {"DT_INT64", 9},
    {"DT_BOOL", 10},
    {"DT_QINT8", 11},
    {"DT_QUINT8", 12},
    {"DT_QINT32", 13},
    {"DT_BFLOAT16", 14},
    {"DT_QINT16", 15},
    {"DT_QUINT16", 16},
    {"DT_UINT16", 17},
    {"DT_COMPLEX128", 18},
    {"DT_HALF", 19},
    {"DT_RESOURCE", 20},
    {"DT_VARIANT", 21},
    {"DT_UINT32", 22},
    {"DT_UINT64", 23},
    {"DT_FLOAT8_E5M2", 24},
    {"DT_FLOAT8_E4M3FN", 25},
    {"DT_FLOAT8_E4M3FNUZ", 26},
    {"DT_FLOAT8_E4M3B11FNUZ", 27},
    {"DT_FLOAT8_E5M2FNUZ", 28},
    {"DT_INT4", 29},
    {"DT_UINT4", 30},
    {"DT_FLOAT_REF", 101},
    {"DT_DOUBLE_REF", 102},
    {"DT_INT32_REF", 103},
    {"DT_UINT8_REF", 104},
    {"DT_INT16_REF", 105},
    {"DT_INT8_REF", 106},
    {"DT_STRING_REF", 107},
    {"DT_COMPLEX64_REF", 108},
    {"DT_INT64_REF", 109},
    {"DT_BOOL_REF", 110},
    {"DT_QINT8_REF", 111},
    {"DT_QUINT8_REF", 112},
    {"DT_QINT32_REF", 113},
    {"DT_BFLOAT16_REF", 114},
    {"DT_QINT16_REF", 115},
    {"DT_QUINT16_REF", 116},
    {"DT_UINT16_REF", 117},
    {"DT_COMPLEX128_REF", 118},
    {"DT_HALF_REF", 119},
    {"DT_RESOURCE_REF", 120},
    {"DT_VARIANT_REF", 121},
    {"DT_UINT32_REF", 122},
    {"DT_UINT64_REF", 123},
    {"DT_FLOAT8_E5M2_REF", 124},
    {"DT_FLOAT8_E4M3FN_REF", 125},
    {"DT_FLOAT8_E4M3FNUZ_REF", 126},
    {"DT_FLOAT8_E4M3B11FNUZ_REF", 127},
    {"DT_FLOAT8_E5M2FNUZ_REF", 128},
    {"DT_INT4_REF", 129},
    {"DT_UINT4_REF", 130},
};
constexpr Enum dataType{"DataType", dataTypeValues};

static constexpr Enumerator fullTypeIdValues[] = {
    {"TFT_UNSET", 0},
    {"TFT_VAR", 1},
    {"TFT_ANY", 2},
    {"TFT_PRODUCT", 3},
    {"TFT_NAMED", 4},
    {"TFT_FOR_EACH", 20},
    {"TFT_CALLABLE", 100},
    {"TFT_TENSOR", 1000},
    {"TFT_ARRAY", 1001},
    {"TFT_OPTIONAL", 1002},
    {"TFT_LITERAL", 1003},
    {"TFT_ENCODED", 1004},
    {"TFT_SHAPE_TENSOR", 1005},
    {"TFT_BOOL", 200},
    {"TFT_UINT8", 201},
    {"TFT_UINT16", 202},
    {"TFT_UINT32", 203},
    {"TFT_UINT64", 204},
    {"TFT_INT8", 205},
    {"TFT_INT16", 206},
    {"TFT_INT32", 207},
    {"TFT_INT64", 208},
    {"TFT_HALF", 209},
    {"TFT_FLOAT", 210},
    {"TFT_DOUBLE", 211},
    {"TFT_BFLOAT16", 215},
    {"TFT_COMPLEX64", 212},
    {"TFT_COMPLEX128", 213},
    {"TFT_STRING", 214},
    {"TFT_DATASET", 10102},
    {"TFT_RAGGED", 10103},
    {"TFT_ITERATOR", 10104},
    {"TFT_MUTEX_LOCK", 10202},
    {"TFT_LEGACY_VARIANT", 10203},
};
static constexpr Enum fullTypeId{"FullTypeId", fullTypeIdValues};

static constexpr Field dimFields[] = {
    {1, "size", Kind::Int64},
    {2, "name", Kind::String},
};
static constexpr Message dim{"Dim", dimFields};

static constexpr Field tensorShapeFields[] = {
    {2, "dim", dim, Label::Repeated},
    {3, "unknown_rank", Kind::Bool},
};
constexpr Message tensorShape{"TensorShapeProto", tensorShapeFields};

static constexpr Field dtypeAndShapeFields[] = {
    {1, "dtype", dataType},
    {2, "shape", tensorShape},
};
static constexpr Message dtypeAndShape{"DtypeAndShape", dtypeAndShapeFields};

static constexpr Field resourceHandleFields[] = {
    {1, "device", Kind::String},
    {2, "container", Kind::String},
    {3, "name", Kind::String},
    {4, "hash_code", Kind::UInt64},
    {5, "maybe_type_name", Kind::String},
    {6, "dtypes_and_shapes", dtypeAndShape, Label::Repeated},
};
static constexpr Message resourceHandle{"ResourceHandleProto",
                                        resourceHandleFields};

static constexpr Field variantDataFields[] = {
    {1, "type_name", Kind::String},
    {2, "metadata", Kind::Bytes},
    {3, "tensors", tensorProto, Label::Repeated},
};
static constexpr Message variantData{"VariantTensorDataProto",
                                     variantDataFields};

static constexpr Field tensorProtoFields[] = {
    {1, "dtype", dataType},
    {2, "tensor_shape", tensorShape},
    {3, "version_number", Kind::Int32},
    {4, "tensor_content", Kind::Bytes},
    {5, "float_val", Kind::Float, Label::Repeated},
    {6, "double_val", Kind::Double, Label::Repeated},
    {7, "int_val", Kind::Int32, Label::Repeated},
    {8, "string_val", Kind::Bytes, Label::Repeated},
    {9, "scomplex_val", Kind::Float, Label::Repeated},
    {10, "int64_val", Kind::Int64, Label::Repeated},
    {11, "bool_val", Kind::Bool, Label::Repeated},
    {12, "dcomplex_val", Kind::Double, Label::Repeated},
    {13, "half_val", Kind::Int32, Label::Repeated},
    {14, "resource_handle_val", resourceHandle, Label::Repeated},
    {15, "variant_val", variantData, Label::Repeated},
    {16, "uint32_val", Kind::UInt32, Label::Repeated},
    {17, "uint64_val", Kind::UInt64, Label::Repeated},
    {18, "float8_val", Kind::Bytes},
};
constexpr Message tensorProto{"TensorProto", tensorProtoFields};

static constexpr Field attrEntryFields[] = {
    {1, "key", Kind::String},
    {2, "value", attrValue},
};
static constexpr Message attrEntry{"AttrEntry", attrEntryFields};

static constexpr Field nameAttrListFields[] = {
    {1, "name", Kind::String},
    {2, "attr", attrEntry, Label::Map},
};
static constexpr Message nameAttrList{"NameAttrList", nameAttrListFields};

static constexpr Field listValueFields[] = {
    {2, "s", Kind::Bytes, Label::Repeated},
    {3, "i", Kind::Int64, Label::Repeated},
    {4, "f", Kind::Float, Label::Repeated},
    {5, "b", Kind::Bool, Label::Repeated},
    {6, "type", dataType, Label::Repeated},
    {7, "shape", tensorShape, Label::Repeated},
    {8, "tensor", tensorProto, Label::Repeated},
    {9, "func", nameAttrList, Label::Repeated},
};
static constexpr Message listValue{"ListValue", listValueFields};

static constexpr Field attrValueFields[] = {
    {1, "list", listValue, Label::Oneof},
    {2, "s", Kind::Bytes, Label::Oneof},
    {3, "i", Kind::Int64, Label::Oneof},
    {4, "f", Kind::Float, Label::Oneof},
    {5, "b", Kind::Bool, Label::Oneof},
    {6, "type", dataType, Label::Oneof},
    {7, "shape", tensorShape, Label::Oneof},
    {8, "tensor", tensorProto, Label::Oneof},
    {9, "placeholder", Kind::String, Label::Oneof},
    {10, "func", nameAttrList, Label::Oneof},
};
constexpr Message attrValue{"AttrValue", attrValueFields};

static constexpr Field fullTypeFields[] = {
    {1, "type_id", fullTypeId},
    {2, "args", fullType, Label::Repeated},
    {3, "s", Kind::String, Label::Oneof},
    {4, "i", Kind::Int64, Label::Oneof},
};
constexpr Message fullType{"FullTypeDef", fullTypeFields};

static constexpr Field nodeDebugInfoFields[] = {
    {1, "original_node_names", Kind::String, Label::Repeated},
    {2, "original_func_names", Kind::String, Label::Repeated},
};
static constexpr Message nodeDebugInfo{"ExperimentalDebugInfo",
                                       nodeDebugInfoFields};

static constexpr Field nodeDefFields[] = {
    {1, "name", Kind::String},
    {2, "op", Kind::String},
    {3, "input", Kind::String, Label::Repeated},
    {4, "device", Kind::String},
    {5, "attr", attrEntry, Label::Map},
    {6, "experimental_debug_info", nodeDebugInfo},
    {7, "experimental_type", fullType},
};
constexpr Message nodeDef{"NodeDef", nodeDefFields};

static constexpr Field argDefFields[] = {
    {1, "name", Kind::String},
    {2, "description", Kind::String},
    {3, "type", dataType},
    {4, "type_attr", Kind::String},
    {5, "number_attr", Kind::String},
    {6, "type_list_attr", Kind::String},
    {7, "handle_data", dtypeAndShape, Label::Repeated},
    {16, "is_ref", Kind::Bool},
    {17, "experimental_full_type", fullType},
};
static constexpr Message argDef{"ArgDef", argDefFields};

static constexpr Field attrDefFields[] = {
    {1, "name", Kind::String},        {2, "type", Kind::String},
    {3, "default_value", attrValue},  {4, "description", Kind::String},
    {5, "has_minimum", Kind::Bool},   {6, "minimum", Kind::Int64},
    {7, "allowed_values", attrValue},
};
static constexpr Message attrDef{"AttrDef", attrDefFields};

static constexpr Field deprecationFields[] = {
    {1, "version", Kind::Int32},
    {2, "explanation", Kind::String},
};
static constexpr Message deprecation{"OpDeprecation", deprecationFields};

static constexpr Field opDefFields[] = {
    {1, "name", Kind::String},
    {2, "input_arg", argDef, Label::Repeated},
    {3, "output_arg", argDef, Label::Repeated},
    {4, "attr", attrDef, Label::Repeated},
    {5, "summary", Kind::String},
    {6, "description", Kind::String},
    {8, "deprecation", deprecation},
    {16, "is_aggregate", Kind::Bool},
    {17, "is_stateful", Kind::Bool},
    {18, "is_commutative", Kind::Bool},
    {19, "allows_uninitialized_input", Kind::Bool},
    {20, "control_output", Kind::String, Label::Repeated},
    {21, "is_distributed_communication", Kind::Bool},
};
static constexpr Message opDef{"OpDef", opDefFields};

static constexpr Field retEntryFields[] = {
    {1, "key", Kind::String},
    {2, "value", Kind::String},
};
static constexpr Message retEntry{"RetEntry", retEntryFields};

static constexpr Field argAttrsFields[] = {
    {1, "attr", attrEntry, Label::Map},
};
static constexpr Message argAttrs{"ArgAttrs", argAttrsFields};

static constexpr Field argAttrEntryFields[] = {
    {1, "key", Kind::UInt32},
    {2, "value", argAttrs},
};
static constexpr Message argAttrEntry{"ArgAttrEntry", argAttrEntryFields};

static constexpr Field uniqueIdEntryFields[] = {
    {1, "key", Kind::UInt32},
    {2, "value", Kind::UInt32},
};
static constexpr Message uniqueIdEntry{"ResourceArgUniqueIdEntry",
                                       uniqueIdEntryFields};

static constexpr Field functionDefFields[] = {
    {1, "signature", opDef},
    {3, "node_def", nodeDef, Label::Repeated},
    {4, "ret", retEntry, Label::Map},
    {5, "attr", attrEntry, Label::Map},
    {6, "control_ret", retEntry, Label::Map},
    {7, "arg_attr", argAttrEntry, Label::Map},
    {8, "resource_arg_unique_id", uniqueIdEntry, Label::Map},
};
static constexpr Message functionDef{"FunctionDef", functionDefFields};

static constexpr Field gradientDefFields[] = {
    {1, "function_name", Kind::String},
    {2, "gradient_func", Kind::String},
};
static constexpr Message gradientDef{"GradientDef", gradientDefFields};

static constexpr Field registeredGradientFields[] = {
    {1, "gradient_func", Kind::String},
    {2, "registered_op_type", Kind::String},
};
static constexpr Message registeredGradient{"RegisteredGradient",
                                            registeredGradientFields};

static constexpr Field libraryFields[] = {
    {1, "function", functionDef, Label::Repeated},
    {2, "gradient", gradientDef, Label::Repeated},
    {3, "registered_gradients", registeredGradient, Label::Repeated},
};
static constexpr Message library{"FunctionDefLibrary", libraryFields};

static constexpr Field fileLineColFields[] = {
    {1, "file_index", Kind::Int32, Label::Optional},
    {2, "line", Kind::Int32, Label::Optional},
    {3, "col", Kind::Int32, Label::Optional},
    {4, "func", Kind::String, Label::Optional},
    {5, "code", Kind::String, Label::Optional},
};
static constexpr Message fileLineCol{"FileLineCol", fileLineColFields};

static constexpr Field stackTraceFields[] = {
    {1, "file_line_cols", fileLineCol, Label::Repeated},
    {2, "frame_id", Kind::Fixed64, Label::Repeated},
};
static constexpr Message stackTrace{"StackTrace", stackTraceFields};

static constexpr Field traceEntryFields[] = {
    {1, "key", Kind::String},
    {2, "value", stackTrace},
};
static constexpr Message traceEntry{"TracesEntry", traceEntryFields};

static constexpr Field frameByIdEntryFields[] = {
    {1, "key", Kind::Fixed64},
    {2, "value", fileLineCol},
};
static constexpr Message frameByIdEntry{"FramesByIdEntry",
                                        frameByIdEntryFields};

static constexpr Field traceIdEntryFields[] = {
    {1, "key", Kind::String},
    {2, "value", Kind::Fixed64},
};
static constexpr Message traceIdEntry{"NameToTraceIdEntry", traceIdEntryFields};

static constexpr Field traceByIdEntryFields[] = {
    {1, "key", Kind::Fixed64},
    {2, "value", stackTrace},
};
static constexpr Message traceByIdEntry{"TracesByIdEntry",
                                        traceByIdEntryFields};

static constexpr Field debugInfoFields[] = {
    {1, "files", Kind::String, Label::Repeated},
    {2, "traces", traceEntry, Label::Map},
    {4, "frames_by_id", frameByIdEntry, Label::Map},
    {5, "name_to_trace_id", traceIdEntry, Label::Map},
    {6, "traces_by_id", traceByIdEntry, Label::Map},
};
static constexpr Message debugInfo{"GraphDebugInfo", debugInfoFields};

static constexpr Field versionDefFields[] = {
    {1, "producer", Kind::Int32},
    {2, "min_consumer", Kind::Int32},
    {3, "bad_consumers", Kind::Int32, Label::Repeated},
};
static constexpr Message versionDef{"VersionDef", versionDefFields};

static constexpr Field graphDefFields[] = {
    {1, "node", nodeDef, Label::Repeated}, {2, "library", library},
    {3, "version", Kind::Int32},           {4, "versions", versionDef},
    {5, "debug_info", debugInfo},
};
constexpr Message graphDef{"GraphDef", graphDefFields};

// NOLINTEND(modernize-avoid-c-arrays)

} // namespace espalier::tensorflow::schema
