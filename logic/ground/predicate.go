package ground

import (
	"cmp"
	"iter"
	"slices"
	"strconv"

	"github.com/tmsdb/tmsdb/logic"
)

// A Predicate is the name and arity of a node. Where the arity is 0, the name is the node as printed,
// so that 3 and '3' differ.
type Predicate struct {
	Name  string
	Arity int
}

// False is the predicate of contradictions.
var False = PredicateOf(logic.False)

// String returns "name/arity".
func (p Predicate) String() string {
	if p.Arity == 0 {
		return p.Name + "/0"
	}
	return logic.Brief(logic.Atom(p.Name)) + "/" + strconv.Itoa(p.Arity)
}

// PredicateOf returns the predicate of a node or of a pattern for nodes.
func PredicateOf(t logic.Term) Predicate {
	if c, ok := t.(*logic.Compound); ok {
		return Predicate{c.Functor, len(c.Args)}
	}
	return Predicate{Name: t.String()}
}

// PredicateOfText returns the predicate of the node that is printed as name.
func PredicateOfText(name string) Predicate {
	var few [8]string
	p, _ := split(name, few[:0])
	return p
}

// split returns the predicate of a printed term, and appends its printed arguments to an empty slice.
func split(text string, args []string) (Predicate, []string) {
	if functor, args, ok := logic.SplitCall(text, args); ok {
		return Predicate{functor, len(args)}, args
	}
	if logic.IsWord(text) {
		return Predicate{Name: text}, args
	}
	t := parse(text)
	for _, arg := range logic.Arguments(t) {
		args = append(args, string(logic.AppendArgument(nil, arg)))
	}
	return PredicateOf(t), args
}

// parse reads printed text. Text that is not a term's stands for the atom of that name.
func parse(text string) logic.Term {
	if i, err := strconv.Atoi(text); err == nil {
		return logic.Int(i)
	}
	t, err := logic.ReadTerm(text)
	if err != nil {
		return logic.Atom(text)
	}
	return t
}

// Heads returns the predicates that a statement concludes or makes assumptions, without repeats.
// A member "not A" counts for A too.
func Heads(s logic.Statement) []Predicate {
	if s.Kind == logic.Justify {
		return []Predicate{PredicateOf(s.Head)}
	}
	var heads []Predicate
	for member := range members(s) {
		heads = append(heads, PredicateOf(member))
		if positive, ok := logic.Negated(member); ok {
			heads = append(heads, PredicateOf(positive))
		}
	}
	slices.SortFunc(heads, comparePredicates)
	return slices.Compact(heads)
}

func comparePredicates(a, b Predicate) int {
	return cmp.Or(cmp.Compare(a.Name, b.Name), a.Arity-b.Arity)
}

// members yields the head of a statement, or all that is in its alternatives.
func members(s logic.Statement) iter.Seq[logic.Term] {
	return func(yield func(logic.Term) bool) {
		if s.Head != nil && !yield(s.Head) {
			return
		}
		for _, alternative := range s.Alternatives {
			for _, member := range alternative {
				if !yield(member) {
					return
				}
			}
		}
	}
}

// EachGoal visits the goals of a body, at every level of "," and ";".
func EachGoal(goals []logic.Term, visit func(logic.Term)) {
	for _, goal := range goals {
		if name, arity := logic.Indicator(goal); arity == 2 && (name == "," || name == ";") {
			EachGoal(logic.Arguments(goal), visit)
		} else {
			visit(goal)
		}
	}
}

func isTest(goal logic.Term) bool { return logic.IsTest(logic.Indicator(goal)) }

// isNested reports whether t is a compound with variables, which must be built or taken apart.
func isNested(t logic.Term) bool { return logic.Arguments(t) != nil && !logic.Ground(t) }

// builds reports whether a statement can conclude compounds, or numbers, that no node of its body has.
func builds(s logic.Statement) (compounds, numbers bool) {
	for member := range members(s) {
		compounds = compounds || slices.ContainsFunc(logic.Arguments(member), isNested)
	}
	EachGoal(s.Body, func(goal logic.Term) {
		switch PredicateOf(goal) {
		case Predicate{"=", 2}:
			compounds = compounds || slices.ContainsFunc(logic.Arguments(goal), isNested)
		case Predicate{"is", 2}:
			numbers = true
		}
	})
	return compounds, numbers
}
