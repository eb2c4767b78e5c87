package atms

import (
	"slices"
	"strings"

	"github.com/tmsdb/tmsdb/labels"
)

// A Proof shows that a node holds in an environment, or that the environment is inconsistent.
type Proof struct {
	Truth       Truth // of the node in the environment
	Environment []string
	Steps       []Step // each rests on earlier ones, and the last concludes; nil if there is no proof
}

// A Step establishes a node, or a contradiction.
type Step struct {
	Node          string
	Contradiction bool // in place of a node
	By            Reason
	Source        string // of the justification or disjunction used; see TMS.Describe
	From          []int  // ByJustification: the steps for its body
	Cases         []Case // ByCases
}

// A Case supposes one alternative of a disjunction. Its step establishes the same node as the
// split does, or a contradiction.
type Case struct {
	Suppose []string
	Step    int
}

// A Reason is a kind of step.
type Reason uint8

// The kinds of step. A premise is a justification with no body.
const (
	ByAssumption Reason = iota
	BySupposition
	ByJustification
	ByCases
)

// Why asks for a proof that a node holds in an environment.
func (t *TMS) Why(name string, env []string) Query[Proof] {
	return t.explain(t.known([]string{name}), env, func(p *prover, goals []nodeID) Proof {
		return p.proveNode(goals)
	})
}

// WhyAtAll asks for a proof that a node holds in the first environment of its label.
func (t *TMS) WhyAtAll(name string) Query[Proof] {
	label := t.Label(name)
	return t.explain(t.known([]string{name}), nil, func(p *prover, goals []nodeID) Proof {
		return p.inFirst(label, func() Proof { return p.proveNode(goals) })
	})
}

// WhyInconsistent asks for a proof that an environment is inconsistent.
func (t *TMS) WhyInconsistent(env []string) Query[Proof] {
	return t.explain(nil, env, func(p *prover, _ []nodeID) Proof {
		if newOracle(p.network, p.env, p.budget).satisfiable() {
			return p.verdict(DoesNotHold)
		}
		return p.prove(noNode, Inconsistent)
	})
}

func (t *TMS) explain(goals []nodeID, env []string, answer func(*prover, []nodeID) Proof) Query[Proof] {
	assumptions, err := t.environment(slices.Compact(slices.Sorted(slices.Values(env))))
	if err != nil {
		return failed[Proof](err)
	}
	s := t.slice(append(assumptions, goals...))
	rules, disjunctions := t.describe(s)
	return query(func(b *labels.Budget) Proof {
		p := &prover{network: s.network, budget: b, env: s.roots[:len(assumptions)], ruleText: rules, disjunctionText: disjunctions}
		return answer(p, s.roots[len(assumptions):])
	})
}

// describe returns the sources of a slice's rules and disjunctions.
func (t *TMS) describe(s slice) (rules, disjunctions []string) {
	rules, disjunctions = make([]string, len(s.sourceRules)), make([]string, len(s.sourceDisjunctions))
	exclusions := map[ruleID]string{}
	for i, d := range s.sourceDisjunctions {
		disjunctions[i] = t.source(handle(ofDisjunction, d))
		if pair := t.disjunctions[d]; pair.kind == complement { // many calls share it, so none can name it
			disjunctions[i] = "oneof " + strings.Join(t.namesOf(slices.Collect(pair.members())), ", ")
		}
		if t.disjunctions[d].kind != atLeastOne {
			exclusions[t.standings[d].exclusion] = disjunctions[i]
		}
	}
	for i, r := range s.sourceRules {
		text, excludes := exclusions[r]
		if !excludes {
			text = t.source(handle(ofRule, r))
		}
		rules[i] = text
	}
	return rules, disjunctions
}

// inFirst explains in the first environment of a label.
func (p *prover) inFirst(label Query[Sets], explain func() Proof) Proof {
	for env, err := range label.answer(p.budget).List(p.budget.Context(), 1) {
		if err != nil {
			p.budget.Stop(err)
		}
		p.env = p.where(func(n *node) bool {
			_, found := slices.BinarySearch(env, n.name)
			return n.assumed && found
		})
		slices.SortFunc(p.env, p.byName)
		return explain()
	}
	return Proof{}
}

func (p *prover) proveNode(goals []nodeID) Proof {
	switch o := newOracle(p.network, p.env, p.budget); {
	case !o.satisfiable():
		return p.verdict(Inconsistent)
	case len(goals) == 0 || !o.entails(goals[0]):
		return p.verdict(DoesNotHold)
	}
	return p.prove(goals[0], Holds)
}

func (p *prover) verdict(truth Truth) Proof {
	return Proof{Truth: truth, Environment: p.namesOf(p.env)}
}
