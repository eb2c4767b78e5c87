// Package openpsa turns fault trees in the Open-PSA Model Exchange Format into statements.
//
// A basic event is an assumption, and a gate or house event is a node, each under its own name.
// Justifications are monotone, so negation is pushed down until it rests on basic events, where
// not(e) means it. Any other node that this takes is auxiliary and is named after its gate alone, so
// reading the same gate again gives the same statements.
//
// No element is skipped but labels and attributes: one that is not understood is refused.
package openpsa

import (
	"errors"
	"math"

	"github.com/tmsdb/tmsdb/logic"
)

// Models past one of these limits are refused.
const (
	// MaxDepth is how deeply elements may nest, and expressions with their parameters filled in.
	// Gates may refer to gates to any depth.
	MaxDepth = 10_000
	// MaxCounters is the most auxiliary nodes that a model's atleast and cardinality gates may need.
	MaxCounters = 1_000_000
	// MaxPath is the most bytes in a name, with its path.
	MaxPath = 4096
)

// A File is part or all of a model.
type File struct {
	Name string
	Text []byte
}

// A Model is what some files state.
type Model struct {
	Changes  []logic.Change
	Tops     []Top
	Warnings []*logic.Error
}

// A Top is a gate that no other gate of its fault tree uses.
type Top struct {
	Node logic.Term
	Pos  logic.Position
}

// Read reads files as one model, with probabilities for a mission of the given number of hours.
func Read(files []File, missionTime float64) (Model, error) {
	if !(missionTime >= 0) || math.IsInf(missionTime, 0) {
		return Model{}, errors.New("the mission time must be a number of hours, zero or more")
	}
	defined := newDefinitions()
	for _, file := range files {
		root, err := parse(file)
		if err != nil {
			return Model{}, err
		}
		if err := defined.collect(root, scope{}); err != nil {
			return Model{}, err
		}
	}
	if err := defined.readFormulas(); err != nil {
		return Model{}, err
	}
	if err := checkAcyclic(defined.events); err != nil {
		return Model{}, err
	}
	e := encoder{values: evaluator{defined: defined, missionTime: missionTime}}
	if err := e.encode(defined.events); err != nil {
		return Model{}, err
	}
	if len(e.model.Tops) == 0 && len(files) > 0 {
		e.warn(logic.Position{File: files[0].Name}.Errorf("the model has no gates; is one of its files missing?"))
	}
	return e.model, nil
}
