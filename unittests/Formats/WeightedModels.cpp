#include "Formats/WeightedModels.h"

#include "Formats/Onnx/OnnxTest.h"

#include "llvm/Support/MemoryBuffer.h"

#include <filesystem>

using namespace espalier;

static constexpr int64_t weightBytes = 40000;

static Proto onnxWithExternalWeight(const std::string &name) {
  Proto weight = onnx_test::vectorOf(name, /*dataType=*/2, weightBytes)
                     .bytes(13, onnx_test::entry("location", "weights.data"))
                     .varint(14, 1);
  return onnx_test::model(onnx_test::graph({}, {}, {name}, {weight}));
}

/// Two groups, so that it is saved in two shards.
static std::string tfjsWithTwoWeights(const std::string &name) {
  auto group = [](const std::string &weight, const std::string &shard) {
    return R"({"paths":[")" + shard + R"("],"weights":[{"name":")" + weight +
           R"(","dtype":"bool","shape":[)" + std::to_string(weightBytes) +
           "]}]}";
  };
  return R"({"modelTopology":{"node":[{"name":"w","op":"Const"},{"name":")" +
         name + R"(","op":"Const"}]},"weightsManifest":[)" +
         group("w", "group1-shard1of1.bin") + "," +
         group(name, "group2-shard1of1") + "]}";
}

Files espalier::weightedModel(Format format, char mark) {
  std::string name(1, mark);
  std::string weights(weightBytes, mark);
  std::string main = mainFileOf(format);
  if (format == Format::Onnx)
    return {{main, onnxWithExternalWeight(name)}, {"weights.data", weights}};
  if (format == Format::Tfjs)
    return {{main, tfjsWithTwoWeights(name)},
            {"group1-shard1of1.bin", std::string(weightBytes, char(mark + 1))},
            {"group2-shard1of1", weights}};
  Proto graphDef = Proto().bytes(
      1, Proto().bytes(1, name).bytes(2, "Source").bytes(4, weights));
  if (format == Format::GraphDef)
    return {{main, graphDef}};
  return {{main, Proto().varint(1, 1).bytes(2, Proto().bytes(2, graphDef))},
          {"fingerprint.pb", name},
          {"variables/variables.index", name},
          {"variables/variables.data-00000-of-00001", weights}};
}

std::string espalier::mainFileOf(Format format) {
  switch (format) {
  case Format::Onnx:
    return "m.onnx";
  case Format::Tfjs:
    return "m.json";
  case Format::SavedModel:
    return "saved_model.pb";
  default:
    return "m.pb";
  }
}

void espalier::writeFiles(const TestFolder &folder,
                          const std::string &subfolder, const Files &files) {
  for (const auto &[name, contents] : files)
    folder.write((Twine(subfolder) + "/" + name).str(), contents);
}

Files espalier::snapshot(const TestFolder &folder,
                         const std::string &subfolder) {
  Files files;
  std::filesystem::path root = folder.path(subfolder);
  for (const auto &entry :
       std::filesystem::recursive_directory_iterator(root)) {
    std::string name = entry.path().lexically_relative(root);
    if (entry.is_directory())
      files[name + "/"];
    else
      files[name] = folder.read((Twine(subfolder) + "/" + name).str());
  }
  return files;
}

std::string espalier::contentsOfModel(const std::string &path) {
  Expected<Model> model = loadModel(path);
  if (!model)
    return llvm::toString(model.takeError());
  std::string contents;
  for (const auto &file :
       llvm::cantFail(saveModelToMemory(*model, mainFileOf(model->format()))))
    if (file->getBufferIdentifier() != "fingerprint.pb")
      contents += file->getBuffer();
  return contents;
}
