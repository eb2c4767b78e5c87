// Package labels computes with antichains of sets: the labels and nogoods of an ATMS.
//
// A [Family] is a set of sets of variables, held in a [Space] as a zero-suppressed decision
// diagram. An antichain, in which no set contains another, stands for all the supersets of its
// members, and so for a monotone Boolean function. [Space.Or], [Space.And], [Space.Without] and
// [Space.Phi] take antichains and return antichains. Their cost follows the size of the diagrams
// and not the number of sets, so a label with 2^200 members can be small.
//
// Some functions are far cheaper to build as ordinary binary decision diagrams, and probability
// needs that form. [Functions] holds those, and [Space.Implicants] turns one into an antichain.
//
// Invariants:
//   - A variable's number is its place in the order: higher is nearer the root. A new highest
//     variable therefore joins a family in constant time. Variables that are used together should
//     have close numbers; the size of a diagram can depend on that exponentially.
//   - Nodes are unique, so two families of one space are equal exactly if their handles are.
//   - Nodes never change. An operation cut short by its [Budget] leaves only garbage behind.
//
// A Space, a Functions and a Budget each belong to one goroutine. A [Diagram] is immutable.
package labels
