package openpsa

import "github.com/tmsdb/tmsdb/logic"

// A kind is what a definition defines, named as the element that refers to it.
type kind string

const (
	gate       kind = "gate"
	basicEvent kind = "basic-event"
	houseEvent kind = "house-event"
	parameter  kind = "parameter"
	anyEvent   kind = "event" // only in references
)

// unsupported names the constructs that would change the answer if they were left out.
var unsupported = map[string]string{
	"define-CCF-group":        "common-cause failure groups",
	"define-substitution":     "substitutions",
	"define-event-tree":       "event trees",
	"define-initiating-event": "initiating events and event trees",
	"define-rule":             "rules and event trees",
	"define-alignment":        "alignments",
	"define-extern-library":   "extern libraries",
	"define-extern-function":  "extern functions",
}

// A scope is the fault tree or component in which something is defined.
type scope struct {
	tree    string
	prefix  string // "tree.component."
	private bool   // the role of what does not state one
}

// A definition is an event or a parameter.
type definition struct {
	kind    kind
	node    logic.Term // its name, with its path if it is private
	element *element
	scope   scope

	// Of a gate or house event:
	formula       operand
	inputs        []*definition
	usedInOwnTree bool
	negation      logic.Term // its node, once something needs it

	// Of a parameter:
	value quantity
	err   error

	progress progress // of the search for cycles
}

type progress uint8

const (
	unvisited progress = iota
	visiting
	visited
)

// definitions are those of a whole model.
type definitions struct {
	events                     []*definition // in the order of the files
	eventNames, parameterNames namespace
}

// A namespace holds each definition under its path and, if it is public, under its name.
type namespace map[string]*definition

func newDefinitions() *definitions {
	return &definitions{eventNames: namespace{}, parameterNames: namespace{}}
}

func (ds *definitions) namespace(k kind) namespace {
	if k == parameter {
		return ds.parameterNames
	}
	return ds.eventNames
}

// collect records the definitions inside a container.
func (ds *definitions) collect(container *element, in scope) error {
	for _, e := range container.children {
		var err error
		switch e.name {
		case "model-data":
			err = ds.collect(e, in)
		case "define-fault-tree", "define-component":
			err = ds.enter(e, in)
		case "define-gate", "define-basic-event", "define-house-event", "define-parameter":
			err = ds.define(kind(e.name[len("define-"):]), e, in)
		default:
			err = e.pos.Errorf("unexpected element <%s> in <%s>", e.name, container.name)
			if construct, ok := unsupported[e.name]; ok {
				err = e.pos.Errorf("%s (<%s>) are not supported", construct, e.name)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (ds *definitions) enter(e *element, in scope) error {
	name, private, err := nameAndRole(e, in)
	if err != nil {
		return err
	}
	if in.tree == "" {
		in.tree = name
	}
	in.prefix, in.private = in.prefix+name+".", private
	return ds.collect(e, in)
}

func nameAndRole(e *element, in scope) (name string, private bool, err error) {
	if name, err = e.givenName(); len(in.prefix)+len(name) > MaxPath {
		err = e.pos.Errorf("this name, with its path, is longer than the limit of %d bytes", MaxPath)
	}
	switch role := e.attribute("role"); role {
	case "":
		return name, in.private, err
	case "private", "public":
		return name, role == "private", err
	default:
		return "", false, e.pos.Errorf(`a role is "public" or "private", not %.40q`, role)
	}
}

func (ds *definitions) define(k kind, e *element, in scope) error {
	name, private, err := nameAndRole(e, in)
	if err != nil {
		return err
	}
	path := in.prefix + name
	if private {
		name = path
	}
	d := &definition{kind: k, node: logic.Atom(name), element: e, scope: in}
	names := ds.namespace(k)
	for _, key := range []string{name, path} {
		if other := names[key]; other != nil && other != d {
			return e.pos.Errorf("%s is defined twice; the first is at %s", logic.Atom(key), other.element.pos)
		}
		names[key] = d
	}
	if k == parameter {
		return nil
	}
	if !logic.IsNode(d.node) {
		return e.pos.Errorf("%s is a reserved word, so it cannot name an event; rename it", d.node)
	}
	ds.events = append(ds.events, d)
	return nil
}

// resolve finds what a reference names: in its own scope, or else by a public name or a full path.
func (ds *definitions) resolve(reference *element, k kind, in scope) (*definition, error) {
	name, err := reference.givenName()
	if err != nil {
		return nil, err
	}
	if err := reference.checkArity(0); err != nil {
		return nil, err
	}
	names := ds.namespace(k)
	var other *definition
	for _, prefix := range []string{in.prefix, ""} {
		d := names[prefix+name]
		if d == nil {
			continue
		}
		if k == anyEvent || k == d.kind {
			return d, nil
		}
		other = d
	}
	if other != nil {
		return nil, reference.pos.Errorf("%s is used as a %s, but is defined as a %s at %s", other.node, k, other.kind, other.element.pos)
	}
	return nil, reference.pos.Errorf("the %s %s is not defined; if it is in another file, name that file too", k, logic.Atom(name))
}
