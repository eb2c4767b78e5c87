package ground

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tmsdb/tmsdb/logic"
)

func read(t testing.TB, text string) logic.Statement {
	t.Helper()
	s, err := logic.ReadStatement(text)
	if err != nil {
		t.Fatal(text, err)
	}
	return s
}

// The twin tries every node at every goal, and only then looks at the tests.
type substitution map[logic.Variable]logic.Term

func (s substitution) apply(t logic.Term) logic.Term {
	return logic.Substitute(t, func(v logic.Variable) logic.Term {
		if value, ok := s[v]; ok {
			return value
		}
		return v
	})
}

func (s substitution) match(pattern, t logic.Term) bool {
	if v, ok := pattern.(logic.Variable); ok {
		if v != logic.Anonymous && s[v] == nil {
			s[v] = t
		}
		return v == logic.Anonymous || s[v].String() == t.String()
	}
	if PredicateOf(pattern) != PredicateOf(t) {
		return false
	}
	return slices.EqualFunc(logic.Arguments(pattern), logic.Arguments(t), s.match)
}

func (s substitution) passes(tests []logic.Term) bool {
	for i, written := range tests {
		test := s.apply(written)
		name, _ := logic.Indicator(test)
		args, passed := logic.Arguments(test), false
		switch {
		case logic.Ground(test):
			passed, _ = logic.Test(test)
		case name == "is" && logic.Ground(args[1]):
			value, err := logic.Evaluate(args[1])
			passed = err == nil && s.match(args[0], value)
		case name == "=" && logic.Ground(args[1]):
			passed = s.match(args[0], args[1])
		case name == "=" && logic.Ground(args[0]):
			passed = s.match(args[1], args[0])
		default:
			continue
		}
		return passed && s.passes(slices.Delete(slices.Clone(tests), i, i+1))
	}
	return true
}

func naiveInstances(rule logic.Statement, nodes []logic.Term, visit func(string)) {
	for _, goals := range rule.Branches() {
		var positive, negated, tests []logic.Term
		for _, goal := range goals {
			if _, ok := logic.Negated(goal); ok {
				negated = append(negated, goal)
			} else if isTest(goal) {
				tests = append(tests, goal)
			} else {
				positive = append(positive, goal)
			}
		}
		var extend func(s substitution, body []string)
		extend = func(s substitution, body []string) {
			if len(body) == len(positive) {
				if s.passes(tests) {
					naiveInstance(rule, s, body, negated, visit)
				}
				return
			}
			for _, node := range nodes {
				if next := maps.Clone(s); next.match(positive[len(body)], node) {
					extend(next, append(slices.Clone(body), node.String()))
				}
			}
		}
		extend(substitution{}, nil)
	}
}

// naiveInstance leaves it to the reader to check the ground statement and make it canonical.
func naiveInstance(rule logic.Statement, s substitution, body []string, negated []logic.Term, visit func(string)) {
	negated = slices.Concat(slices.Collect(members(rule)), negated)
	rule.Body = nil
	written, _ := logic.ReadTerm(rule.String())
	ground, err := logic.ReadStatement(s.apply(written).String())
	if err != nil {
		return
	}
	in := Instance{Probabilities: ground.Probabilities}
	if ground.Head != nil && ground.Head != logic.False {
		in.Head = ground.Head.String()
	}
	for _, alternative := range ground.Alternatives {
		var names []string
		for _, member := range alternative {
			names = append(names, member.String())
		}
		in.Alternatives = append(in.Alternatives, names)
	}
	for _, literal := range negated {
		if a, ok := logic.Negated(s.apply(literal)); ok {
			in.Negated = append(in.Negated, [2]string{a.String(), logic.Not(a).String()})
		}
	}
	visit(show(&in, body))
}

func show(in *Instance, body []string) string {
	return fmt.Sprint(in.Head, " ", in.Alternatives, in.Probabilities, body, in.Negated)
}

var (
	constants = []string{"0", "1", "2", "1.0", "a", "'a,b)'", "f(1)", "f(a)", "f(f(1))", "[1]", "[1,2]", "1-2", "(a:-b)"}
	nodeForms = []string{"p(#)", "p(#)", "q(#,#)", "q(#,#)", "q(#,#)", "'r s'(#)", "(#)-(#)", "z", "3", "'3'"}
	leaves    = []string{"X", "X", "X", "Y", "Y", "Y", "Z", "Z", "_", "1", "a", "f(X)", "f(Y)", "[X|Z]", "X-Y"}
	testForms = []string{"# = #", `# \= #`, "# == #", "# @< #", "X < Y", "Z is X+Y", "Y is 2/X", "X is 1", "not p(#)", "not (#)-1", "fail"}
	headForms = []string{"p(#)", "q(#,#)", "(#)-(#)", "z", "false", "assume p(#)", "assume not p(#)", "(X/2)::p(#)",
		"choose p(#), [p(#), not q(#,1)]", "oneof p(#), p(#)", "oneof X::p(#), (1-X)::p(#)", "oneof 0.25::p(#), 0.75::p(#)"}
)

type history struct {
	*testing.T
	random  *rand.Rand
	engine  *Engine
	rules   map[uint32]logic.Statement
	names   [24]string // by key
	stamps  [24]uint64 // 0 if the node is not in the engine
	clock   uint64
	emitted map[string]int
	total   int
}

func (h *history) pick(from []string) string { return from[h.random.IntN(len(from))] }

func (h *history) fill(forms, fillers []string) string {
	text := h.pick(forms)
	for strings.Contains(text, "#") {
		text = strings.Replace(text, "#", h.pick(fillers), 1)
	}
	return text
}

func (h *history) goal() string {
	switch h.random.IntN(10) {
	case 0:
		return "(" + h.goal() + " ; " + h.goal() + ")"
	case 1, 2, 3:
		return h.fill(testForms, leaves)
	}
	return h.fill(nodeForms, leaves)
}

func (h *history) newRule() logic.Statement {
	for {
		text := h.fill(headForms, leaves) + " :- " + h.goal()
		for range h.random.IntN(4) {
			text += ", " + h.goal()
		}
		if s, err := logic.ReadStatement(text); err == nil {
			return s
		}
	}
}

func (h *history) counter(delta int) func(*Instance) {
	return func(in *Instance) {
		if in.Err != nil {
			if delta < 0 {
				h.Fatal("undid a fault:", in.Err)
			}
			return
		}
		key := slices.Index(h.names[:], in.Head)
		if in.HasKey && (int(in.HeadKey) != key || h.stamps[key] == 0) {
			h.Fatalf("head %s has key %d, %v", in.Head, in.HeadKey, in.HasKey)
		}
		var body []string
		for _, key := range in.Body {
			body = append(body, h.names[key])
		}
		text := fmt.Sprint(in.Rule, show(in, body))
		if h.emitted[text] += delta; h.emitted[text] == 0 {
			delete(h.emitted, text)
		}
		h.total++
	}
}

// offer adds the nodes that have come into use, and notes those that have gone out of it.
func (h *history) offer() {
	for key, name := range h.names {
		if name == "" || !h.engine.Uses(name) {
			h.stamps[key] = 0
		} else if h.stamps[key] == 0 {
			h.clock++
			h.stamps[key] = h.clock
			h.engine.Add(name, uint32(key), h.clock)
		}
	}
}

func (h *history) step() {
	id, key := h.random.Uint32N(4), h.random.IntN(len(h.names))
	_, exists := h.rules[id]
	switch choice := h.random.IntN(20); {
	case choice < 3 && !exists:
		h.rules[id] = h.newRule()
		h.engine.AddRule(id, h.rules[id], 0)
	case choice == 0:
		h.engine.RemoveRule(id, h.counter(-1))
		delete(h.rules, id)
	case choice < 9:
		for _, id := range h.engine.Behind() {
			if _, err := h.engine.Advance(id, 1<<h.random.IntN(10), h.counter(1)); err != nil {
				h.Fatal(err)
			}
		}
	case choice == 9:
		h.restart()
	default:
		h.engine.Remove(uint32(key), func(uint32) func(*Instance) { return h.counter(-1) })
		h.names[key], h.stamps[key] = "", 0
		name := parse(h.fill(nodeForms, constants[:2+h.random.IntN(len(constants)-1)])).String()
		if !slices.Contains(h.names[:], name) {
			h.names[key] = name
		}
	}
	h.engine.values.sweep()
	h.offer()
}

func (h *history) restart() {
	old := h.engine
	h.engine = New()
	for _, id := range slices.Sorted(maps.Keys(h.rules)) {
		h.engine.AddRule(id, h.rules[id], old.Cursor(id))
	}
	for key, stamp := range h.stamps {
		if stamp != 0 {
			h.engine.Add(h.names[key], uint32(key), stamp)
		}
	}
}

func (h *history) check() {
	want, behind := map[string]int{}, h.engine.Behind()
	for id, rule := range h.rules {
		cursor := h.engine.Cursor(id)
		if !slices.Contains(behind, id) {
			cursor = h.clock // it claims to be level
		}
		var nodes []logic.Term
		for key, name := range h.names {
			if name != "" && h.stamps[key] <= cursor {
				nodes = append(nodes, parse(name))
			}
		}
		if cursor > 0 {
			naiveInstances(rule, nodes, func(text string) { want[fmt.Sprint(id, text)]++ })
		}
	}
	if !maps.Equal(h.emitted, want) {
		h.Fatalf("rules %v\nnodes %q\n got %v\nwant %v", h.rules, h.names, h.emitted, want)
	}
}

func TestHistoriesAgreeWithTheTwin(t *testing.T) {
	total := 0
	for seed := range uint64(600) {
		h := history{T: t, random: rand.New(rand.NewPCG(seed, 1)), engine: New(), clock: started,
			rules: map[uint32]logic.Statement{}, emitted: map[string]int{}}
		for i := range 300 {
			if h.step(); i%25 == 24 {
				h.check()
			}
		}
		for id := range h.rules {
			h.engine.RemoveRule(id, h.counter(-1))
		}
		if h.engine.values.sweep(); len(h.emitted)+h.engine.values.byText.Len()+len(h.engine.relations) > 0 {
			t.Fatalf("seed %d leaves %v and %v", seed, h.emitted, h.engine.values.entries)
		}
		total += h.total
	}
	if total < 10_000 {
		t.Errorf("only %d instances were compared", total)
	}
}
