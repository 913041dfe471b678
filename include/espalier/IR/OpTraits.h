/// \file
/// What passes may assume about an op, whatever its format calls it.

#ifndef ESPALIER_IR_OPTRAITS_H
#define ESPALIER_IR_OPTRAITS_H

#include "espalier/Support/Flags.h"

namespace espalier {

/// An op without traits is opaque and effectful: it is never merged or folded.
enum class Trait : uint8_t {
  /// A value from the caller. A data input, if it has one, is its default.
  Input,
  /// Gathers a graph's results. Its control inputs must run too.
  NetOutput,
  /// Stands in a body for a value of the enclosing graph.
  Capture,
  /// The one entry and the one exit that `fixup-source-sink` adds.
  Source,
  Sink,
  /// Part of the graph's structure, but not a node of the model's file.
  Implicit,

  Constant,
  /// No effects, and the same results from the same inputs. Says nothing about
  /// the bodies and functions that a node runs.
  Pure,
  /// Not pure, but nothing is lost if it does not run: it only reads state,
  /// names a resource or draws a random number. A call that is droppable uses
  /// no state at all.
  Droppable,
  /// Only checks or shows values. Its output, if it has one, is its input 0.
  Debug,
  /// Its other traits depend on the node: see Node::refinedTraits.
  Contextual,
  /// The order of its data inputs does not change a bit of the result.
  Commutative,
  /// Output K is input K, unchanged.
  Forwarding,
  /// Forwards a copy, which a later write to the original does not reach.
  Copies,
  /// Does nothing but order its control inputs before its control outputs.
  NoOp,
  /// Has no data outputs.
  NoOutputs,
  /// Its runtime would misread a control input, so no edit adds one.
  NoControlInputs,
  /// An output may be a reference to a variable, which its consumer reads.
  ReferenceOutput,
  /// Takes an input by reference, or overwrites it in place.
  MutatesInput,

  /// Dataflow control flow, with TensorFlow's semantics.
  Switch,
  Merge,
  Enter,
  Exit,
  NextIteration,
  /// Runs even when its control inputs are dead.
  ControlTrigger,
  /// Gets its value from another graph, and runs even if that value is dead.
  Receives,

  /// Structured control flow, through bodies or functions.
  If,
  Loop,
  Call,

  /// The shape of a result depends on the values of the inputs.
  DynamicShape,
  /// Creates, fills or reads a lookup table.
  Table,
  /// Needs an asynchronous executor, but TF.js's list of such ops lacks it.
  UnlistedAsynchronous,
};

using OpTraits = Flags<Trait, uint64_t>;

/// The ops that decide where and whether a value exists.
inline constexpr OpTraits dataflowControl = {
    Trait::Switch, Trait::Merge,         Trait::Enter,
    Trait::Exit,   Trait::NextIteration, Trait::ControlTrigger};

/// The ops whose output may be dead while they are not, so that waiting for one
/// says less than reading it.
inline constexpr OpTraits deadOutputs = {Trait::Switch, Trait::Receives};

/// The ops that run bodies or functions.
inline constexpr OpTraits structuredControl = {Trait::If, Trait::Loop,
                                               Trait::Call};

/// The ops that an executor cannot run in an order and with shapes that it has
/// fixed beforehand.
inline constexpr OpTraits asynchronous = {
    Trait::Switch,        Trait::Merge,
    Trait::Enter,         Trait::Exit,
    Trait::NextIteration, Trait::If,
    Trait::Loop,          Trait::DynamicShape,
    Trait::Table,         Trait::UnlistedAsynchronous};

} // namespace espalier

#endif // ESPALIER_IR_OPTRAITS_H
