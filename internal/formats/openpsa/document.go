package openpsa

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/tmsdb/tmsdb/logic"
)

// An element is part of an XML document, less its labels and attributes elements, which mean nothing.
type element struct {
	name       string
	attributes []xml.Attr
	children   []*element
	pos        logic.Position
}

// attribute returns the value of the named attribute, which is empty if there is none.
func (e *element) attribute(name string) string {
	for _, a := range e.attributes {
		if a.Name == (xml.Name{Local: name}) {
			return strings.TrimSpace(a.Value)
		}
	}
	return ""
}

// givenName returns the name that the element defines or refers to.
func (e *element) givenName() (string, error) {
	name := e.attribute("name")
	if name == "" {
		return "", e.pos.Errorf("<%s> needs a name", e.name)
	}
	return string(logic.Name(name)), nil
}

// boolean returns the value of a constant.
func (e *element) boolean() (bool, error) {
	switch value := e.attribute("value"); value {
	case "true", "1":
		return true, nil
	case "false", "0":
		return false, nil
	default:
		return false, e.pos.Errorf(`the value of <%s> must be "true" or "false", not %.40q`, e.name, value)
	}
}

// many is the arity of an element that takes one or more children.
const many = -1

func (e *element) checkArity(arity int) error {
	switch n := len(e.children); {
	case arity == many && n == 0:
		return e.pos.Errorf("<%s> needs at least one element inside it", e.name)
	case arity != many && n != arity:
		return e.pos.Errorf("<%s> has %d elements inside it, but takes %d", e.name, n, arity)
	}
	return nil
}

var declaredEncoding = regexp.MustCompile(`^<\?xml[^>]*\sencoding\s*=\s*["']([^"']*)`)

// decode converts the whole file before it is parsed, so that positions can count characters.
func decode(file File) (string, error) {
	start, text := logic.Position{File: file.Name, Line: 1, Column: 1}, file.Text
	if match := declaredEncoding.FindSubmatch(text); match != nil && !bytes.EqualFold(match[1], []byte("utf-8")) {
		encoding, err := htmlindex.Get(string(match[1]))
		if err == nil {
			text, err = encoding.NewDecoder().Bytes(text)
		}
		if err != nil || !bytes.HasPrefix(text, match[0]) {
			return "", start.Errorf("cannot read the file in its declared encoding, %.40q; save and declare it as UTF-8", match[1])
		}
	}
	return logic.Decode(file.Name, text)
}

// parse returns the root element of a file.
func parse(file File) (*element, error) {
	text, err := decode(file)
	if err != nil {
		return nil, err
	}
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	b := builder{locator: logic.NewLocator(file.Name, text), open: []*element{{}}}
	for {
		offset := int(decoder.InputOffset())
		token, err := decoder.RawToken()
		if errors.Is(err, io.EOF) {
			return b.root(offset)
		}
		if err != nil {
			message := err.Error()
			if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
				message = syntax.Msg
			}
			return nil, b.locator.At(int(decoder.InputOffset())).Errorf("malformed XML: %.200q", message)
		}
		if err := b.add(token, offset); err != nil {
			return nil, err
		}
	}
}

// A builder makes elements from tokens.
type builder struct {
	locator logic.Locator
	open    []*element // the document, and then the elements that have not ended
	ignored int        // how many of those are, or are inside, a label or attributes element
}

func (b *builder) add(token xml.Token, offset int) error {
	switch token := token.(type) {
	case xml.StartElement:
		return b.start(&element{name: qualified(token.Name), attributes: token.Attr, pos: b.locator.At(offset)})
	case xml.EndElement:
		return b.end(qualified(token.Name), offset)
	case xml.CharData:
		if text := bytes.TrimSpace(token); len(text) > 0 && b.ignored == 0 {
			return b.locator.At(offset+bytes.Index(token, text)).Errorf("unexpected text %.40q outside a <label>", text)
		}
	}
	return nil
}

func qualified(name xml.Name) string {
	if name.Space == "" {
		return name.Local
	}
	return name.Space + ":" + name.Local
}

func (b *builder) start(e *element) error {
	switch isRoot := len(b.open) == 1; {
	case isRoot && b.open[0].children != nil:
		return e.pos.Errorf("malformed XML: a file has only one root element")
	case isRoot && e.name != "opsa-mef":
		return e.pos.Errorf("this is not an Open-PSA model: its root is <%s>, not <opsa-mef>", e.name)
	case len(b.open) > MaxDepth:
		return e.pos.Errorf("elements nest more deeply here than the limit of %d", MaxDepth)
	case repeatsAttribute(e.attributes):
		return e.pos.Errorf("malformed XML: <%s> has the same attribute twice", e.name)
	}
	if b.ignored > 0 || e.name == "label" || e.name == "attributes" {
		b.ignored++
	} else {
		parent := b.open[len(b.open)-1]
		parent.children = append(parent.children, e)
	}
	b.open = append(b.open, e)
	return nil
}

// repeatsAttribute makes a check that encoding/xml leaves out. It reorders the attributes.
func repeatsAttribute(attributes []xml.Attr) bool {
	slices.SortFunc(attributes, func(a, b xml.Attr) int { return strings.Compare(qualified(a.Name), qualified(b.Name)) })
	return len(slices.CompactFunc(attributes, func(a, b xml.Attr) bool { return a.Name == b.Name })) < len(attributes)
}

func (b *builder) end(name string, offset int) error {
	last := len(b.open) - 1
	if last == 0 {
		return b.locator.At(offset).Errorf("malformed XML: </%s> closes nothing", name)
	}
	if e := b.open[last]; e.name != name {
		return b.locator.At(offset).Errorf("malformed XML: the <%s> of line %d is closed by </%s>", e.name, e.pos.Line, name)
	}
	b.open, b.ignored = b.open[:last], max(b.ignored-1, 0)
	return nil
}

func (b *builder) root(end int) (*element, error) {
	last := b.open[len(b.open)-1]
	switch {
	case len(b.open) > 1:
		return nil, last.pos.Errorf("malformed XML: this <%s> is never closed; is the file cut short?", last.name)
	case len(last.children) == 0:
		return nil, b.locator.At(end).Errorf("this is not an Open-PSA model: it has no <opsa-mef>")
	}
	return last.children[0], nil
}
