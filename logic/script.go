package logic

// A Script is what some input asks for, in order.
type Script struct {
	Steps    []Step
	Warnings []*Error
}

// A Step is one transaction and the query that ends it. Either may be absent.
type Step struct {
	Changes []Change
	Query   *Query
}

// A Change asserts or retracts one statement.
type Change struct {
	Statement Statement
	Retract   bool
	Pos       Position
}

// A Query is the term after "?-".
type Query struct {
	Term Term
	Pos  Position
}

// A Position is a place in the input. Lines and columns count from 1, columns in characters.
type Position struct {
	File         string
	Line, Column int32
}

// An Error is a fault in the input, or a warning about it.
type Error struct {
	Pos     Position
	Message string
}
