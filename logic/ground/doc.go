// Package ground finds the ground instances of rules, incrementally, by semi-naive joins.
//
// An [Engine] knows rules and the nodes that are available to them. It stores no instances: each
// node has a stamp and each rule a cursor, and the instances of a rule are by definition its matches
// over the nodes whose stamps are at most its cursor. So an engine is rebuilt from stamps and cursors
// alone, and whatever was emitted can be enumerated again to undo it.
//
// A match is a branch of the body's ";" together with a node for each of its positive goals. Two
// matches can give the same justification; each is emitted once, and undone once. Which matches
// exist never depends on the order of a join.
//
// A [Graph] answers the questions about a set of statements that need only their predicates.
package ground

// A node that would take a rule past one of these limits stops that rule.
const (
	// MaxBurst is the most work that one node may cause in one rule: lookups, rows read and instances.
	MaxBurst = 10_000_000
	// MaxBuiltDepth is how deeply an argument may nest, in the conclusion of a rule that builds compounds.
	MaxBuiltDepth = 2_000
	// MaxBuiltSize is the most subterms in such an argument. A list takes two for each member.
	MaxBuiltSize = 10_000
	// MaxBuiltText is the most bytes in such an argument.
	MaxBuiltText = 128 << 10
)
