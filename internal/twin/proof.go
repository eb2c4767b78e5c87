package twin

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tmsdb/tmsdb/answer"
)

// Cites reports whether the text that a proof step quotes is the given statement.
type Cites func(text string, s Statement) bool

// CheckProof says what is wrong, if anything, with a proof of goal from the assumptions env.
func (m *Model) CheckProof(goal string, env []string, proof []answer.ProofStep, cites Cites) error {
	if len(proof) == 0 {
		return errors.New("the proof is empty")
	}
	c := proofChecker{Model: m, env: m.set(env...), cites: cites}
	for i, step := range proof {
		supposed, err := c.check(step)
		if err != nil {
			return fmt.Errorf("step %d: %w", i, err)
		}
		c.proved = append(c.proved, lemma{m.set(step.Node), supposed})
	}
	last := c.proved[len(proof)-1]
	if last.node != m.set(goal) {
		return fmt.Errorf("the proof ends in %v", m.names(last.node))
	}
	if last.supposed != 0 {
		return fmt.Errorf("%v is supposed outside its case", m.names(last.supposed))
	}
	return nil
}

// A lemma is a proved node, with the suppositions that no split has discharged yet.
type lemma struct{ node, supposed set }

type proofChecker struct {
	*Model
	env    set
	cites  Cites
	proved []lemma // the steps so far
}

func (c *proofChecker) check(step answer.ProofStep) (supposed set, err error) {
	node := c.set(step.Node)
	if node == 0 {
		return 0, fmt.Errorf("no statement mentions %s", step.Node)
	}
	switch step.By {
	case answer.ByAssumption:
		if !c.env.has(node) {
			return 0, fmt.Errorf("%s is not in the environment", step.Node)
		}
		return 0, nil
	case answer.BySupposition:
		return node, nil
	case answer.ByPremise, answer.ByJustification:
		return c.checkInference(step)
	case answer.ByCases:
		return c.checkSplit(step)
	}
	return 0, fmt.Errorf("%q is no reason", step.By)
}

func (c *proofChecker) earlier(i int) (lemma, error) {
	if i < 0 || i >= len(c.proved) {
		return lemma{}, fmt.Errorf("it rests on step %d, which is not an earlier one", i)
	}
	return c.proved[i], nil
}

func (c *proofChecker) checkInference(step answer.ProofStep) (supposed set, err error) {
	var body set
	for _, i := range step.From {
		l, err := c.earlier(i)
		if err != nil {
			return 0, err
		}
		body |= l.node
		supposed |= l.supposed
	}
	if err := checkBindings(step); err != nil {
		return 0, err
	}
	unquoted := step.By == answer.ByPremise && step.Statement == "" && body == 0
	for _, cl := range c.clauses {
		if cl.head == c.set(step.Node) && cl.body == body && (unquoted || c.cites(step.Statement, cl.source.origin)) {
			return supposed, nil
		}
	}
	return 0, fmt.Errorf("no surviving statement %q concludes %s from %v", step.Statement, step.Node, c.names(body))
}

// quotedVariable finds the variables in the text of a rule, as the product names them.
var quotedVariable = regexp.MustCompile(`\b[A-C]\b`)

// checkBindings checks that the bindings make the quoted rule conclude the step's node.
func checkBindings(step answer.ProofStep) error {
	head, _, _ := strings.Cut(step.Statement, " :- ")
	bound := quotedVariable.ReplaceAllStringFunc(head, func(v string) string { return step.Bindings[v] })
	if step.Node != False && quotedVariable.MatchString(head) && bound != step.Node {
		return fmt.Errorf("the bindings %v do not make %q conclude %s", step.Bindings, step.Statement, step.Node)
	}
	return nil
}

func (c *proofChecker) checkSplit(step answer.ProofStep) (supposed set, err error) {
	var covered []set
	for _, branch := range step.Cases {
		l, err := c.earlier(branch.Step)
		if err != nil {
			return 0, err
		}
		if l.node != c.set(step.Node) && l.node != c.set(False) {
			return 0, fmt.Errorf("the case %v proves %v", branch.Suppose, c.names(l.node))
		}
		covered = append(covered, c.set(branch.Suppose...))
		supposed |= l.supposed &^ c.set(branch.Suppose...)
	}
	slices.Sort(covered)
	for _, ch := range c.choices {
		if slices.Equal(covered, slices.Sorted(slices.Values(ch.alternatives))) && c.cites(step.Statement, ch.source.origin) {
			return supposed, nil
		}
	}
	return 0, fmt.Errorf("the cases are not the alternatives of a surviving statement %q", step.Statement)
}
