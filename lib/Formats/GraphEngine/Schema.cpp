#include "Formats/GraphEngine/Schema.h"

namespace espalier::ge::schema {

using namespace proto;

/// It contains itself.
extern const Message attrDef;

// NOLINTBEGIN(modernize-avoid-c-arrays): each table sets its own size.

static constexpr Enumerator dataTypeValues[] = {
    {"DT_UNDEFINED", 0},      {"DT_FLOAT", 1},
    {"DT_FLOAT16", 2},        {"DT_INT8", 3},
    {"DT_UINT8", 4},          {"DT_INT16", 5},
    {"DT_UINT16", 6},         {"DT_INT32", 7},
    {"DT_INT64", 8},          {"DT_UINT32", 9},
    {"DT_UINT64", 10},        {"DT_BOOL", 11},
    {"DT_DOUBLE", 12},        {"DT_STRING", 13},
    {"DT_DUAL_SUB_INT8", 14}, {"DT_DUAL_SUB_UINT8", 15},
    {"DT_COMPLEX64", 16},     {"DT_COMPLEX128", 17},
    {"DT_QINT8", 18},         {"DT_QINT16", 19},
    {"DT_QINT32", 20},        {"DT_QUINT8", 21},
    {"DT_QUINT16", 22},       {"DT_RESOURCE", 23},
    {"DT_STRING_REF", 24},    {"DT_DUAL", 25},
    {"DT_VARIANT", 26},       {"DT_BF16", 27},
    {"DT_INT4", 28},
};
static constexpr Enum dataType{"DataType", dataTypeValues};

static constexpr Enumerator listTypeValues[] = {
    {"VT_LIST_NONE", 0},        {"VT_LIST_STRING", 1},     {"VT_LIST_INT", 2},
    {"VT_LIST_FLOAT", 3},       {"VT_LIST_BOOL", 4},       {"VT_LIST_BYTES", 5},
    {"VT_LIST_TENSOR_DESC", 6}, {"VT_LIST_TENSOR", 7},     {"VT_LIST_GRAPH", 8},
    {"VT_LIST_NAMED_ATTRS", 9}, {"VT_LIST_DATA_TYPE", 10},
};
static constexpr Enum listType{"ListValueType", listTypeValues};

static constexpr Field attrEntryFields[] = {
    {1, "key", Kind::String},
    {2, "value", attrDef},
};
static constexpr Message attrEntry{"AttrEntry", attrEntryFields};

static constexpr Field shapeDefFields[] = {
    {1, "dim", Kind::Int64, Label::Repeated},
};
static constexpr Message shapeDef{"ShapeDef", shapeDefFields};

static constexpr Field descriptorFields[] = {
    {1, "name", Kind::String},
    {2, "dtype", dataType},
    {3, "shape", shapeDef},
    {4, "layout", Kind::String},
    {5, "attr", attrEntry, Label::Map},
    {9, "has_out_attr", Kind::Bool},
    {10, "size", Kind::Int64},
    {11, "weight_size", Kind::Int64},
    {12, "reuse_input", Kind::Bool},
    {13, "output_tensor", Kind::Bool},
    {14, "device_type", Kind::String},
    {15, "input_tensor", Kind::Bool},
    {16, "real_dim_cnt", Kind::Int64},
    {17, "reuse_input_index", Kind::Int64},
    {18, "data_offset", Kind::Int64},
    {19, "cmps_size", Kind::Int64},
    {20, "cmps_tab", Kind::String},
    {21, "cmps_tab_offset", Kind::Int64},
};
static constexpr Message descriptor{"TensorDescriptor", descriptorFields};

static constexpr Field tensorDefFields[] = {
    {1, "desc", descriptor},
    {2, "data", Kind::Bytes},
};
static constexpr Message tensorDef{"TensorDef", tensorDefFields};

static constexpr Field namedAttrsFields[] = {
    {1, "name", Kind::String},
    {2, "attr", attrEntry, Label::Map},
};
static constexpr Message namedAttrs{"NamedAttrs", namedAttrsFields};

static constexpr Field opDefFields[] = {
    {1, "name", Kind::String},
    {2, "type", Kind::String},
    {5, "input", Kind::String, Label::Repeated},
    {10, "attr", attrEntry, Label::Map},
    {20, "has_out_attr", Kind::Bool},
    {21, "id", Kind::Int64},
    {22, "stream_id", Kind::Int64},
    {23, "input_name", Kind::String, Label::Repeated},
    {24, "src_name", Kind::String, Label::Repeated},
    {25, "src_index", Kind::Int64, Label::Repeated},
    {26, "dst_name", Kind::String, Label::Repeated},
    {27, "dst_index", Kind::Int64, Label::Repeated},
    {28, "input_i", Kind::Int64, Label::Repeated},
    {29, "output_i", Kind::Int64, Label::Repeated},
    {30, "workspace", Kind::Int64, Label::Repeated},
    {31, "workspace_bytes", Kind::Int64, Label::Repeated},
    {32, "is_input_const", Kind::Bool, Label::Repeated},
    {33, "input_desc", descriptor, Label::Repeated},
    {34, "output_desc", descriptor, Label::Repeated},
    {35, "subgraph_name", Kind::String, Label::Repeated},
};
static constexpr Message opDef{"OpDef", opDefFields};

static constexpr Field graphDefFields[] = {
    {1, "name", Kind::String},
    {4, "input", Kind::String, Label::Repeated},
    {5, "output", Kind::String, Label::Repeated},
    {6, "op", opDef, Label::Repeated},
    {11, "attr", attrEntry, Label::Map},
};
static constexpr Message graphDef{"GraphDef", graphDefFields};

static constexpr Field listIntFields[] = {
    {1, "list_i", Kind::Int64, Label::Repeated},
};
static constexpr Message listInt{"ListInt", listIntFields};

static constexpr Field listListIntFields[] = {
    {1, "list_list_i", listInt, Label::Repeated},
};
static constexpr Message listListInt{"ListListInt", listListIntFields};

static constexpr Field listFloatFields[] = {
    {1, "list_f", Kind::Float, Label::Repeated},
};
static constexpr Message listFloat{"ListFloat", listFloatFields};

static constexpr Field listListFloatFields[] = {
    {1, "list_list_f", listFloat, Label::Repeated},
};
static constexpr Message listListFloat{"ListListFloat", listListFloatFields};

static constexpr Field listValueFields[] = {
    {2, "s", Kind::Bytes, Label::Repeated},
    {3, "i", Kind::Int64, Label::Repeated},
    {4, "f", Kind::Float, Label::Repeated},
    {5, "b", Kind::Bool, Label::Repeated},
    {7, "bt", Kind::Bytes, Label::Repeated},
    {8, "td", descriptor, Label::Repeated},
    {9, "t", tensorDef, Label::Repeated},
    {10, "g", graphDef, Label::Repeated},
    {11, "na", namedAttrs, Label::Repeated},
    {12, "dt", Kind::Int64, Label::Repeated},
    {20, "val_type", listType},
};
static constexpr Message listValue{"ListValue", listValueFields};

static constexpr Field attrDefFields[] = {
    {1, "list", listValue, Label::Oneof},
    {2, "s", Kind::Bytes, Label::Oneof},
    {3, "i", Kind::Int64, Label::Oneof},
    {4, "f", Kind::Float, Label::Oneof},
    {5, "b", Kind::Bool, Label::Oneof},
    {7, "bt", Kind::Bytes, Label::Oneof},
    {10, "func", namedAttrs, Label::Oneof},
    {11, "td", descriptor, Label::Oneof},
    {12, "t", tensorDef, Label::Oneof},
    {13, "g", graphDef, Label::Oneof},
    {14, "list_list_int", listListInt, Label::Oneof},
    {15, "dt", Kind::Int64, Label::Oneof},
    {16, "list_list_float", listListFloat, Label::Oneof},
};
constexpr Message attrDef{"AttrDef", attrDefFields};

static constexpr Field modelDefFields[] = {
    {1, "name", Kind::String},
    {2, "version", Kind::UInt32},
    {3, "custom_version", Kind::String},
    {7, "graph", graphDef, Label::Repeated},
    {11, "attr", attrEntry, Label::Map},
};
constexpr Message modelDef{"ModelDef", modelDefFields};

// NOLINTEND(modernize-avoid-c-arrays)

} // namespace espalier::ge::schema
