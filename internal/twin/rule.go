package twin

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

const (
	// Variables has the letters that are variables wherever they occur in a statement.
	Variables = "XYZ"
	// Domain has the values of a variable. Rules must reach no others.
	Domain = "123"
)

// assignments lists the ways to give each of the Variables a value.
var assignments = func() (all []string) {
	for _, x := range Domain {
		for _, y := range Domain {
			for _, z := range Domain {
				all = append(all, string([]rune{x, y, z}))
			}
		}
	}
	return all
}()

// Substitute puts the letters of values in the places of the Variables.
func (s Statement) Substitute(values string) Statement {
	replace := func(text string) string {
		return strings.Map(func(r rune) rune {
			if i := strings.IndexRune(Variables, r); i >= 0 {
				return rune(values[i])
			}
			return r
		}, text)
	}
	inDisjunction := func(d Disjunction) Disjunction {
		return mapped(d, func(nodes []string) []string { return mapped(nodes, replace) })
	}
	s.Head, s.Body, s.Alternatives = replace(s.Head), mapped(s.Body, inDisjunction), inDisjunction(s.Alternatives)
	return s
}

func mapped[T, U any](list []T, f func(T) U) []U {
	var result []U
	for _, item := range list {
		result = append(result, f(item))
	}
	return result
}

// IsRule reports whether s stands for its instances, not for itself.
func (s Statement) IsRule() bool {
	return s.Kind != Justify && len(s.Body) > 0 || strings.ContainsAny(s.String(), Variables)
}

// isTest tells a goal such as "X < 2" or "Z is X + 1" from a node.
func isTest(goal string) bool { return !strings.Contains(goal, "'") && strings.Contains(goal, " ") }

// passes evaluates a ground test.
func passes(test string) bool {
	words := strings.Fields(test)
	number := func(i int) int {
		n, err := strconv.Atoi(words[i])
		if err != nil {
			panic(err)
		}
		return n
	}
	left, right := number(0), number(2)
	if len(words) == 5 {
		right = map[string]int{"+": right + number(4), "-": right - number(4), "*": right * number(4)}[words[3]]
	}
	switch words[1] {
	case "is", "=", "==", "=:=":
		return left == right
	case `\=`, `\==`, `=\=`:
		return left != right
	case "<":
		return left < right
	case "=<":
		return left <= right
	case ">":
		return left > right
	}
	panic("no such test: " + test)
}

// An instance is a ground statement without tests. Only a justification has a body.
type instance struct {
	Statement
	origin Statement // what was stated
	needs  []string  // it exists only if these nodes can be derived
}

// An entry is a stated statement, with all that substitution makes of it.
type entry struct {
	Statement
	instances []instance
	mentioned []string // the nodes that match one of its own
	declared  []string // those that match one of its assumptions
}

func newEntry(s Statement) entry {
	if !s.IsRule() {
		return entry{s, []instance{{Statement: s, origin: s}}, s.mentions(), s.members()}
	}
	e, instances := entry{Statement: s}, map[string]instance{}
	for _, values := range assignments {
		ground := s.Substitute(values)
		e.mentioned, e.declared = append(e.mentioned, ground.mentions()...), append(e.declared, ground.members()...)
		for _, goals := range ground.conjunctions() {
			if !slices.ContainsFunc(goals, func(goal string) bool { return isTest(goal) && !passes(goal) }) {
				i := instantiate(s, ground, slices.DeleteFunc(goals, isTest))
				instances[i.String()+strings.Join(i.needs, "")] = i
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(instances)) {
		e.instances = append(e.instances, instances[key])
	}
	e.mentioned, e.declared = distinct(e.mentioned), distinct(e.declared)
	return e
}

func distinct(list []string) []string { return slices.Compact(slices.Sorted(slices.Values(list))) }

func instantiate(rule, ground Statement, body []string) instance {
	ground.Body = nil
	if ground.Kind == Justify {
		ground.Body = mapped(body, func(node string) Disjunction { return Disjunction{{node}} })
	}
	if ground.Probabilities == nil { // two variables may have one value
		ground.Alternatives = mapped(ground.Alternatives, distinct)
		slices.SortFunc(ground.Alternatives, slices.Compare)
		ground.Alternatives = slices.CompactFunc(ground.Alternatives, slices.Equal)
	}
	return instance{ground, rule, slices.DeleteFunc(body, isNegation)}
}

// withComplements applies the "not"s in the bodies of rules. Each gives a complement to the stated
// assumptions that match it, and an instance with any other "not" can never fire.
func withComplements(instances []instance, entries []entry) []instance {
	negates := func(i instance) bool {
		return i.Kind == Justify && i.origin.IsRule() && slices.ContainsFunc(i.goals(), isNegation)
	}
	var stated, assumptions []string
	for _, i := range existing(slices.DeleteFunc(slices.Clone(instances), negates)) {
		stated, assumptions = append(stated, i.members()...), append(assumptions, i.assumptions()...)
	}
	for _, e := range entries {
		for _, node := range e.mentioned {
			if a, ok := negated(node); ok && e.Kind == Justify && e.IsRule() && slices.Contains(stated, a) {
				complement := Statement{Kind: Assume, Head: node}
				instances, assumptions = append(instances, instance{Statement: complement, origin: complement}), append(assumptions, node)
			}
		}
	}
	return slices.DeleteFunc(instances, func(i instance) bool {
		return negates(i) && slices.ContainsFunc(i.goals(), func(goal string) bool { return isNegation(goal) && !slices.Contains(assumptions, goal) })
	})
}

// existing keeps the instances whose positive goals follow from all the assumptions together,
// consistent or not. Those instances make more assumptions.
func existing(waiting []instance) (found []instance) {
	derivable := map[string]bool{}
	lacks := func(nodes []string) bool {
		return slices.ContainsFunc(nodes, func(node string) bool { return !derivable[node] })
	}
	for before := -1; before != len(derivable)+len(found); {
		before = len(derivable) + len(found)
		waiting = slices.DeleteFunc(waiting, func(i instance) bool {
			if lacks(i.needs) {
				return false
			}
			found = append(found, i)
			for _, a := range i.assumptions() {
				derivable[a] = true
			}
			return true
		})
		for _, i := range found {
			if i.Kind == Justify && !derivable[i.Head] && slices.ContainsFunc(i.conjunctions(), func(body []string) bool { return !lacks(body) }) {
				derivable[i.Head] = true
			}
		}
	}
	return found
}

// predicate is the name of a node, or of the one that it negates. No name has two arities.
func predicate(node string) string {
	name, _, _ := strings.Cut(positive(node), "(")
	return name
}

// uncertainGuard finds a statement that makes assumptions under a body that rests on assumptions.
func uncertainGuard(entries []entry) (Statement, bool) {
	uncertain := map[string]bool{}
	rests := func(e entry) bool {
		return slices.ContainsFunc(e.goals(), func(node string) bool { return uncertain[predicate(node)] })
	}
	for before := -1; before != len(uncertain); {
		before = len(uncertain)
		for _, e := range entries {
			for _, a := range e.members() {
				uncertain[predicate(a)] = true
			}
			if e.Kind == Justify && rests(e) {
				uncertain[predicate(e.Head)] = true
			}
		}
	}
	for _, e := range entries {
		if e.Kind != Justify && rests(e) {
			return e.Statement, true
		}
	}
	return Statement{}, false
}
