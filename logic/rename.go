package logic

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
)

// standardize renames the variables of a canonical statement, so that neither the names written nor
// the order of its goals show. A variable that occurs once becomes "_". The others become A, B, ...:
// those of the head as they occur, and the rest as graphs are canonically labelled, by refining an
// ordered partition and searching where that leaves ties. The stored form depends on each step.
func (r *reader) standardize(s Statement) Statement {
	n := namer{reader: r, statement: s}
	counts := n.anonymizeSingletons()
	n.index = make(map[Variable]int, len(counts))
	enroll := func(v Variable) bool {
		if _, known := n.index[v]; !known && v != Anonymous {
			n.index[v] = len(n.index)
		}
		return true
	}
	EveryVariable(n.statement.Head, enroll)
	inHead := len(n.index)
	for _, v := range slices.Sorted(maps.Keys(counts)) {
		enroll(v)
	}
	start := make(partition, len(counts))
	for v := range start {
		start[v] = min(v, inHead)
	}
	return n.best(n.refine(start)).statement
}

// A namer finds the canonical names for one statement.
type namer struct {
	reader    *reader
	statement Statement
	index     map[Variable]int // into a partition
}

// A partition gives each variable a rank: how many variables are known to come before it.
// Variables of equal rank are tied.
type partition []int

// A naming is the statement with some names for its variables.
type naming struct {
	statement Statement
	text      string
}

// anonymizeSingletons returns how often each remaining variable occurs. It repeats, since goals that
// become equal merge.
func (n *namer) anonymizeSingletons() map[Variable]int {
	for before := -1; ; {
		counts := map[Variable]int{}
		count := func(t Term) bool {
			countVariables(counts, t)
			return true
		}
		n.statement.everyHeadTerm(count)
		every(n.statement.Body, count)
		if len(counts) == before {
			return counts
		}
		before = len(counts)
		n.statement = n.rename(func(v Variable) Variable {
			if counts[v] > 1 {
				return v
			}
			return Anonymous
		}).statement
	}
}

func (n *namer) rename(name func(Variable) Variable) naming {
	s := n.statement
	s.Head, s.Body, s.Alternatives = Substitute(s.Head, name), substituteAll(s.Body, name), slices.Clone(s.Alternatives)
	s.Weights = substituteAll(s.Weights, name)
	for i, alternative := range s.Alternatives {
		s.Alternatives[i] = substituteAll(alternative, name)
	}
	s = s.Canonical()
	text := s.String()
	n.reader.spend(len(text))
	return naming{s, text}
}

// named names each variable by its rank, except the one at index marked, which stands out.
func (n *namer) named(p partition, marked int) naming {
	return n.rename(func(v Variable) Variable {
		if v == Anonymous {
			return v
		}
		i := n.index[v]
		if i == marked {
			return "_Marked"
		}
		name := string(rune('A' + p[i]%26))
		if round := p[i] / 26; round > 0 {
			name += strconv.Itoa(round)
		}
		return Variable(name)
	})
}

const unmarked = -1

// refine breaks ties between variables that the statement uses differently, until no more break.
func (n *namer) refine(p partition) partition {
	for {
		uses, order, tied := make([]string, len(p)), make([]int, len(p)), p.sizes()
		for v := range p {
			if order[v] = v; tied[p[v]] > 1 {
				uses[v] = n.named(p, v).text
			}
		}
		compare := func(v, w int) int { return cmp.Or(cmp.Compare(p[v], p[w]), cmp.Compare(uses[v], uses[w])) }
		slices.SortFunc(order, compare)
		finer := make(partition, len(p))
		for rank, v := range order {
			if finer[v] = rank; rank > 0 && compare(order[rank-1], v) == 0 {
				finer[v] = finer[order[rank-1]]
			}
		}
		if slices.Equal(finer, p) {
			return p
		}
		p = finer
	}
}

// best returns the least naming among all ways to break the ties of a refined partition.
func (n *namer) best(p partition) naming {
	tie := p.firstTie()
	if tie == nil {
		return n.named(p, unmarked)
	}
	var least naming
	seen := map[string]bool{}
	for _, v := range tie {
		choice := n.refine(p.prefer(v))
		// Two choices that share a naming are symmetric, and so share all their namings.
		if sample := n.sample(choice); !seen[sample] {
			seen[sample] = true
			if found := n.best(choice); least.text == "" || found.text < least.text {
				least = found
			}
		}
	}
	return least
}

// sample returns the text of one way to break the ties of a refined partition.
func (n *namer) sample(p partition) string {
	for tie := p.firstTie(); tie != nil; tie = p.firstTie() {
		p = n.refine(p.prefer(tie[0]))
	}
	return n.named(p, unmarked).text
}

// sizes returns how many variables have each rank.
func (p partition) sizes() []int {
	sizes := make([]int, len(p))
	for _, rank := range p {
		sizes[rank]++
	}
	return sizes
}

// firstTie returns the variables that share the lowest shared rank, if any.
func (p partition) firstTie() (tie []int) {
	shared := slices.IndexFunc(p.sizes(), func(size int) bool { return size > 1 })
	for v, rank := range p {
		if rank == shared {
			tie = append(tie, v)
		}
	}
	return tie
}

// prefer returns p with v ahead of the variables that it was tied with.
func (p partition) prefer(v int) partition {
	finer := slices.Clone(p)
	for w, rank := range p {
		if rank == p[v] && w != v {
			finer[w]++
		}
	}
	return finer
}

func substituteAll[T Term](terms []Term, name func(Variable) T) []Term {
	result := slices.Clone(terms)
	for i, t := range terms {
		result[i] = Substitute(t, name)
	}
	return result
}

// Substitute returns a copy of t with each occurrence of a variable replaced.
func Substitute[T Term](t Term, name func(Variable) T) Term {
	for slot := &t; ; {
		switch x := (*slot).(type) {
		case Variable:
			*slot = name(x)
			return t
		case *Compound:
			last := len(x.Args) - 1
			args := append(substituteAll(x.Args[:last], name), x.Args[last])
			*slot, slot = &Compound{x.Functor, args}, &args[last]
		default:
			return t
		}
	}
}
