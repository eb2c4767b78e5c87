package kb

import (
	"fmt"
	"strings"

	"github.com/tmsdb/tmsdb/logic"
)

// A form is one kind of query.
type form struct {
	name             string
	minArgs, maxArgs int
	usage            string
	prepare          func(*request) (job, error)
}

var forms = []form{
	{"label", 1, 1, "label(Node)", (*request).label},
	{"nogoods", 0, 0, "nogoods", func(r *request) (job, error) { return r.family(r.tms.Nogoods()), nil }},
	{"interpretations", 0, 0, "interpretations", func(r *request) (job, error) { return r.family(r.tms.Interpretations()), nil }},
	{"diagnoses", 0, 2, "diagnoses, diagnoses(Pattern) or diagnoses(Pattern, [Assumption, ...])", (*request).diagnoses},
	{"excluded", 1, 1, "excluded([Assumption, ...])", (*request).excluded},
	{"holds", 2, 2, "holds(Node, [Assumption, ...])", (*request).holds},
	{"context", 1, 1, "context([Assumption, ...])", (*request).context},
	{"why", 1, 2, "why(Node) or why(Node, [Assumption, ...])", (*request).why},
	{"probability", 1, 2, "probability(Node) or probability(Node, [Condition, ...])", (*request).probability},
	{"implicates", 0, 0, "implicates", (*request).implicates},
}

func formOf(query logic.Term) (form, []logic.Term, error) {
	var name string
	var args []logic.Term
	switch t := query.(type) {
	case logic.Atom:
		name = string(t)
	case *logic.Compound:
		name, args = t.Functor, t.Args
	}
	names := make([]string, len(forms))
	for i, f := range forms {
		if names[i] = f.name; f.name != name {
			continue
		}
		if len(args) < f.minArgs || len(args) > f.maxArgs {
			return f, nil, fmt.Errorf("write this query as %s", f.usage)
		}
		return f, args, nil
	}
	return form{}, nil, fmt.Errorf("%s is not a query; for a node, ask label(%[1]s). The queries are %s", query, strings.Join(names, ", "))
}
