/// \file
/// Random edits, made to a graph and to a naive model of it in step.

#include "IR/GraphFixture.h"

#include "espalier/IR/NodeSet.h"

#include "llvm/ADT/STLExtras.h"

#include <array>
#include <random>
#include <set>

using namespace espalier;

namespace {

struct ModelValue {
  int node = -1;
  unsigned port = 0;
  bool operator==(const ModelValue &) const = default;
};

struct ModelNode {
  std::string name;
  std::vector<ModelValue> operands;
  std::vector<int> controls;
  unsigned numOutputs = 1;
  bool pinned = false;
};

/// The model's nodes are keyed by their ids in the graph.
class RandomEditTest : public GraphFixture,
                       public ::testing::WithParamInterface<unsigned> {
protected:
  void editOnce();
  std::string modelText() const;
  void clone() { graph = graph->clone(); }

private:
  unsigned below(size_t limit) { return unsigned(random() % limit); }
  int anyNode() { return std::next(model.begin(), below(model.size()))->first; }
  ModelValue anyValue() {
    int id = anyNode();
    unsigned count = model[id].numOutputs;
    return count == 0 || below(10) == 0 ? ModelValue()
                                        : ModelValue{id, below(count)};
  }
  Node real(int id) const { return graph->node(NodeId(uint32_t(id))); }
  OutDataAnchor real(ModelValue value) const {
    return value.node < 0 ? OutDataAnchor()
                          : real(value.node).output(value.port);
  }

  bool isRead(int id, unsigned firstPort, const std::set<int> &ignored) const {
    for (const auto &[reader, other] : model)
      for (ModelValue operand : other.operands)
        if (operand.node == id && operand.port >= firstPort &&
            !ignored.contains(reader))
          return true;
    return false;
  }
  void order(int from, int to) {
    if (!llvm::is_contained(model[to].controls, from))
      model[to].controls.push_back(from);
  }
  void drop(int id) {
    model.erase(id);
    for (auto &entry : model)
      std::erase(entry.second.controls, id);
  }

  void addNode(int);
  void editInputs(int id);
  void editControls(int id);
  void resize(int id);
  void rename(int id);
  void replaceUses(int id);
  void erase(int id);
  void bypass(int id);

  std::mt19937 random{GetParam()};
  std::map<int, ModelNode> model;
};

} // namespace

void RandomEditTest::addNode(int) {
  ModelNode added{"n" + std::to_string(graph->nodeIdLimit())};
  SmallVector<OutDataAnchor> operands;
  for (unsigned count = model.empty() ? 0 : below(3); count > 0; --count)
    operands.push_back(real(added.operands.emplace_back(anyValue())));
  added.pinned = below(12) == 0;
  Node made = graph->addNode("Op", operands, added.name);
  if (added.pinned)
    made.pin();
  model[int(made.id().index())] = added;
}

void RandomEditTest::editInputs(int id) {
  std::vector<ModelValue> &operands = model[id].operands;
  unsigned index = below(operands.size() + 1);
  if (index == operands.size()) {
    real(id).addInput(real(operands.emplace_back(anyValue())));
  } else if (below(2)) {
    operands[index] = anyValue();
    EXPECT_TRUE(real(id).input(index).connect(real(operands[index])));
  } else {
    operands.erase(operands.begin() + index);
    real(id).removeInput(index);
  }
}

void RandomEditTest::editControls(int id) {
  int other = anyNode();
  if (below(3)) {
    order(other, id);
    EXPECT_TRUE(real(id).inControl().add(real(other)));
  } else {
    EXPECT_EQ(real(id).inControl().remove(real(other)),
              std::erase(model[id].controls, other) != 0);
  }
}

void RandomEditTest::resize(int id) {
  unsigned count = below(6);
  bool allowed = !isRead(id, count, {});
  EXPECT_EQ(bool(real(id).setNumOutputs(count)), allowed);
  if (allowed)
    model[id].numOutputs = count;
}

void RandomEditTest::rename(int id) {
  std::string name = "r" + std::to_string(below(6));
  bool taken = llvm::any_of(
      model, [&](const auto &entry) { return entry.second.name == name; });
  bool allowed = model[id].name == name || (!taken && !model[id].pinned);
  EXPECT_EQ(bool(real(id).setName(name)), allowed);
  if (allowed)
    model[id].name = name;
}

void RandomEditTest::replaceUses(int id) {
  ModelValue old{id, 0};
  ModelValue fresh = anyValue();
  if (model[id].numOutputs == 0 || fresh.node < 0)
    return;
  EXPECT_TRUE(real(old).replaceUses(real(fresh)));
  for (auto &[reader, other] : model)
    if (reader != fresh.node)
      std::replace(other.operands.begin(), other.operands.end(), old, fresh);
}

void RandomEditTest::erase(int id) {
  std::set<int> doomed = {id};
  while (below(2))
    doomed.insert(anyNode());
  NodeSet set;
  bool allowed = true;
  for (int one : doomed) {
    set.insert(real(one));
    allowed &= !model[one].pinned && !isRead(one, 0, doomed);
  }
  EXPECT_EQ(bool(doomed.size() == 1 ? real(id).erase() : graph->erase(set)),
            allowed);
  if (allowed)
    for (int one : doomed)
      drop(one);
}

void RandomEditTest::bypass(int id) {
  ModelNode old = model[id];
  auto forwarded = [&](unsigned port) {
    return port < old.operands.size() ? old.operands[port] : ModelValue();
  };
  bool allowed = !old.pinned;
  for (const auto &entry : model)
    for (ModelValue operand : entry.second.operands)
      if (int source = forwarded(operand.port).node; operand.node == id)
        allowed &= source >= 0 && source != id;
  ASSERT_EQ(bool(real(id).bypass()), allowed);
  if (!allowed)
    return;

  std::vector<int> before = old.controls;
  for (ModelValue operand : old.operands)
    before.push_back(operand.node);
  auto inherit = [&](int successor, int stillRead) {
    for (int one : before)
      if (one >= 0 && one != stillRead && one != successor)
        order(one, successor);
  };
  for (auto &[successor, other] : model) {
    if (llvm::is_contained(other.controls, id))
      inherit(successor, -1);
    for (ModelValue &operand : other.operands)
      if (operand.node == id) {
        operand = forwarded(operand.port);
        inherit(successor, operand.node);
      }
  }
  drop(id);

  // The order among the new control inputs is the graph's to choose.
  for (auto &[successor, other] : model) {
    std::vector<int> actual;
    for (Node one : real(successor).inControl())
      actual.push_back(int(one.id().index()));
    ASSERT_TRUE(std::is_permutation(actual.begin(), actual.end(),
                                    other.controls.begin(),
                                    other.controls.end()));
    other.controls = actual;
  }
}

void RandomEditTest::editOnce() {
  using Self = RandomEditTest;
  static constexpr std::array edits = {
      &Self::addNode, &Self::editInputs,  &Self::editControls, &Self::resize,
      &Self::rename,  &Self::replaceUses, &Self::erase,        &Self::bypass};
  if (model.size() < 3)
    addNode(0);
  else
    (this->*edits[below(edits.size())])(anyNode());
}

std::string RandomEditTest::modelText() const {
  std::string text;
  for (const auto &[id, one] : model) {
    text += one.name + " = Op(";
    for (ModelValue operand : one.operands)
      text += operand.node < 0 ? "_,"
                               : model.at(operand.node).name + ":" +
                                     std::to_string(operand.port) + ",";
    for (int control : one.controls)
      text += "^" + model.at(control).name + ",";
    text += ") -> " + std::to_string(one.numOutputs) +
            (one.pinned ? " pin root\n" : "\n");
  }
  return text;
}

TEST_P(RandomEditTest, AgreesWithANaiveModel) {
  for (int batch = 0; batch < 40; ++batch) {
    for (int edit = 0; edit < 10; ++edit)
      editOnce();
    ASSERT_TRUE(becomes(modelText())) << "in batch " << batch;
    ASSERT_TRUE(becomes(toString(*graph)));

    const MutationCounts &counts = graph->mutations();
    ASSERT_EQ(counts.nodesAdded - counts.nodesErased, graph->numNodes());
    ASSERT_EQ(counts.edgesAdded - counts.edgesRemoved,
              graph->numDataEdges() + graph->numControlEdges());
    if (batch % 8 == 0)
      clone();
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomEditTest, ::testing::Range(0U, 10U));
