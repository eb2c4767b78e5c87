package answer

import (
	"bytes"
	"encoding/json"
	"io"
)

// WriteJSON writes the result as one JSON object and a newline. Sets are written as they are
// listed, so memory does not grow with their number. After an error the object is incomplete.
func (r Result) WriteJSON(w io.Writer) error {
	p := &jsonPrinter{printer: newPrinter(w)}
	p.encoder = json.NewEncoder(&p.scratch)
	p.encoder.SetEscapeHTML(false)

	p.printf(`{"revision":%d,"warnings":`, r.Revision)
	p.strings(r.Warnings)
	p.print(`,"answers":[`)
	for i, a := range r.Answers {
		p.comma(i)
		p.print(`{"query":`)
		p.value(a.Query)
		p.print(`,"rows":[`)
		for j, row := range a.Rows {
			p.comma(j)
			p.row(row)
		}
		p.print("]}")
	}
	p.print("]}\n")
	return p.finish()
}

type jsonPrinter struct {
	printer
	encoder *json.Encoder // writes to scratch
	scratch bytes.Buffer
}

func (p *jsonPrinter) row(row Row) {
	members := 0
	member := func(name string) {
		p.comma(members)
		p.print(`"`, name, `":`)
		members++
	}
	p.print("{")
	if row.Node != "" {
		member("node")
		p.value(row.Node)
	}
	if row.Unknown {
		member("known")
		p.print("false")
	}
	if row.Count != nil {
		member("count")
		p.value(row.Count.String())
		member("sets")
		p.listing(row)
	}
	if row.Probability != nil {
		member("value")
		p.value(row.Probability)
	} else if row.Truth != "" {
		member("value")
		p.value(row.Truth)
	}
	if len(row.Proof) > 0 {
		member("environment")
		p.strings(row.Environment)
		member("proof")
		p.value(row.Proof)
	}
	p.print("}")
}

func (p *jsonPrinter) listing(row Row) {
	p.print("[")
	for i, set := range p.sets(row) {
		p.comma(i)
		p.strings(set)
	}
	p.print("]")
}

func (p *jsonPrinter) comma(position int) {
	if position > 0 {
		p.print(",")
	}
}

func (p *jsonPrinter) strings(list []string) {
	if len(list) == 0 {
		p.print("[]")
		return
	}
	p.value(list)
}

func (p *jsonPrinter) value(v any) {
	if p.err != nil {
		return
	}
	p.scratch.Reset()
	if p.err = p.encoder.Encode(v); p.err == nil {
		_, p.err = p.out.Write(bytes.TrimSuffix(p.scratch.Bytes(), []byte("\n")))
	}
}
