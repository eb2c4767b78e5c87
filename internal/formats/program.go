package formats

import (
	"slices"

	"github.com/tmsdb/tmsdb/internal/formats/problog"
	"github.com/tmsdb/tmsdb/logic"
	"github.com/tmsdb/tmsdb/logic/ground"
)

func (l *loader) loadProgram() error {
	if l.hasProgram {
		return nil
	}
	l.hasProgram = true
	var files []problog.File
	var steps []logic.Step
	for i, source := range l.sources {
		if steps = append(steps, l.scripts[i].Steps...); source.extension() == ".pl" {
			files = append(files, problog.File(source))
		}
	}
	asked := slices.Clone(l.given)
	for _, step := range steps {
		if step.Query != nil {
			asked = append(asked, *step.Query)
		}
	}
	t, err := problog.Read(files, asked)
	if err != nil {
		return err
	}
	var warnings []*logic.Error
	if !l.opts.Transient {
		warnings = t.Partial
	}
	if t.Evidence != nil && slices.ContainsFunc(asked, asksPlainProbability) {
		warnings = append(warnings, t.Evidence.Errorf("evidence applies only to the program's own queries; give others theirs, as in probability(a, [b, not c])"))
	}
	l.join(warnings, logic.Step{Changes: t.Changes})
	l.defaults = append(l.defaults, t.Queries...)
	return checkSeals(steps, t.Sealed)
}

func asksPlainProbability(q logic.Query) bool {
	return ground.PredicateOf(q.Term) == ground.Predicate{Name: "probability", Arity: 1}
}

func checkSeals(steps []logic.Step, sealed map[ground.Predicate]bool) error {
	for _, step := range steps {
		for _, change := range step.Changes {
			for _, head := range ground.Heads(change.Statement) {
				if sealed[head] {
					return change.Pos.Errorf("the ProbLog program would not follow a change to %s; make it in a .pl file", head)
				}
			}
		}
	}
	return nil
}
