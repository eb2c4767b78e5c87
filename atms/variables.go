package atms

import (
	"slices"

	"github.com/tmsdb/tmsdb/labels"
)

// noVariable is no assumption's. Under it are indexed the nogoods that are the empty set.
const noVariable labels.Var = 0

// variables holds what is kept by variable. Numbers are never used again, so the table is sparse;
// those of one label tend to be neighbours, so it is kept in blocks, which share cache lines.
type variables struct {
	blocks       map[labels.Var]*block
	lastVariable labels.Var
	indexed      int // entries in all the lists of nogoods
}

const blockSize = 32

type block struct {
	used    int
	entries [blockSize]struct {
		nogoods []nodeID // the fresh contradictions and regions whose sets have the variable
		owner   nodeID
	}
}

func newVariables() variables {
	vs := variables{blocks: map[labels.Var]*block{}}
	vs.give(noVariable, noNode)
	return vs
}

func (vs *variables) give(v labels.Var, owner nodeID) {
	b := vs.blocks[v/blockSize]
	if b == nil {
		b = new(block)
		vs.blocks[v/blockSize] = b
	}
	b.used++
	b.entries[v%blockSize].owner, vs.lastVariable = owner, max(vs.lastVariable, v)
}

// drop frees a variable that no nogood has.
func (vs *variables) drop(v labels.Var) {
	b := vs.blocks[v/blockSize]
	if b.used--; b.used == 0 {
		delete(vs.blocks, v/blockSize)
	}
}

func (vs *variables) owner(v labels.Var) nodeID {
	return vs.blocks[v/blockSize].entries[v%blockSize].owner
}

func (vs *variables) list(v labels.Var) *[]nodeID {
	return &vs.blocks[v/blockSize].entries[v%blockSize].nogoods
}

func (vs *variables) nogoodsOn(v labels.Var) []nodeID { return *vs.list(v) }

func (vs *variables) index(n nodeID, keys []labels.Var) {
	vs.indexed += len(keys)
	for _, v := range keys {
		list := vs.list(v)
		*list = append(*list, n)
	}
}

func (vs *variables) unindex(n nodeID, keys []labels.Var) {
	vs.indexed -= len(keys)
	for _, v := range keys {
		list := vs.list(v)
		last := len(*list) - 1
		(*list)[slices.Index(*list, n)] = (*list)[last]
		*list = (*list)[:last]
	}
}

// nogoodsAround returns the fresh contradictions and regions that can have a set within vars.
func (vs *variables) nogoodsAround(vars []labels.Var) []nodeID {
	around := slices.Clone(vs.nogoodsOn(noVariable))
	for _, v := range vars {
		around = append(around, vs.nogoodsOn(v)...)
	}
	slices.Sort(around)
	return slices.Compact(around)
}
