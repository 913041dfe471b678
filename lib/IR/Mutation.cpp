#include "espalier/IR/Mutation.h"

#include "espalier/IR/Node.h"

#include "llvm/Support/ErrorHandling.h"

using namespace espalier;

StringRef EditResult::reason() const {
  switch (why) {
  case Refusal::None:
    return "done";
  case Refusal::Pinned:
    return "the node is a feed, a fetch, a target or a root";
  case Refusal::StillRead:
    return "another node still reads the value";
  case Refusal::NameTaken:
    return "the name is empty, or another node has it";
  case Refusal::OtherGraph:
    return "the nodes are in different graphs";
  case Refusal::NothingToForward:
    return "an output that is read has no input to take its place";
  case Refusal::ControlFlow:
    return "the node decides a branch or a loop frame";
  case Refusal::WouldLoseBranch:
    return "a control edge cannot stand for one output of a Switch";
  case Refusal::WouldOrderMerge:
    return "a control edge into a Merge would apply to all of its inputs";
  case Refusal::NoControlInputs:
    return "the op cannot take a control input";
  case Refusal::WouldMakeCycle:
    return "a node might end up waiting for itself";
  case Refusal::Inexpressible:
    return "the op set cannot make a node that the edit needs";
  }
  llvm_unreachable("unknown refusal");
}

MutationCounts &MutationCounts::operator+=(const MutationCounts &other) {
  nodesAdded += other.nodesAdded;
  nodesErased += other.nodesErased;
  edgesAdded += other.edgesAdded;
  edgesRemoved += other.edgesRemoved;
  updates += other.updates;
  return *this;
}

MutationCounts MutationCounts::operator-(const MutationCounts &earlier) const {
  return {nodesAdded - earlier.nodesAdded, nodesErased - earlier.nodesErased,
          edgesAdded - earlier.edgesAdded, edgesRemoved - earlier.edgesRemoved,
          updates - earlier.updates};
}

GraphListener::~GraphListener() = default;
void GraphListener::nodeAdded(Node) {}
void GraphListener::nodeUpdated(Node) {}
void GraphListener::nodeErasing(Node) {}
void GraphListener::edgeAdded(Node, Node) {}
void GraphListener::edgeRemoved(Node, Node) {}
