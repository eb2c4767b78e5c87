package kb

import (
	"fmt"

	"github.com/tmsdb/tmsdb/answer"
	"github.com/tmsdb/tmsdb/atms"
	"github.com/tmsdb/tmsdb/logic"
)

// maxProofs is the most nodes that one "why" explains.
const maxProofs = 100

func (r *request) why() (job, error) {
	s, env, err := r.nodesAndEnvironment()
	if err != nil {
		return nil, err
	}
	if len(s.names) > maxProofs {
		return nil, fmt.Errorf("%w: why explains at most %d nodes at once, and %d match", ErrLimit, maxProofs, len(s.names))
	}
	queries := make([]atms.Query[atms.Proof], len(s.names))
	for i, name := range s.names {
		switch {
		case r.args[0] == logic.False:
			queries[i] = r.tms.WhyInconsistent(env)
		case len(r.args) == 1:
			queries[i] = r.tms.WhyAtAll(name)
		default:
			queries[i] = r.tms.Why(name, env)
		}
	}
	values := func() (proofs []atms.Proof, err error) {
		for _, q := range queries {
			proof, err := run(r, q)
			if err != nil {
				return nil, err
			}
			proofs = append(proofs, proof)
		}
		return proofs, nil
	}
	return rowsOf(r, s, values, func(row *answer.Row, proof atms.Proof) {
		row.Environment = proof.Environment
		for _, step := range proof.Steps {
			row.Proof = append(row.Proof, proofStep(step))
		}
		if proof.Steps == nil {
			row.Truth = truths[proof.Truth]
		}
	}), nil
}

var reasons = map[atms.Reason]answer.Reason{
	atms.ByAssumption: answer.ByAssumption, atms.BySupposition: answer.BySupposition,
	atms.ByJustification: answer.ByJustification, atms.ByCases: answer.ByCases,
}

func proofStep(s atms.Step) answer.ProofStep {
	step := answer.ProofStep{Node: s.Node, By: reasons[s.By], Statement: s.Source, From: s.From}
	if s.Contradiction {
		step.Node = logic.False.String()
	}
	if s.By == atms.ByJustification && len(s.From) == 0 {
		step.By = answer.ByPremise
	}
	for _, c := range s.Cases {
		step.Cases = append(step.Cases, answer.Case(c))
	}
	return step
}
