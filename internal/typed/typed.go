// Package typed is the JSON form of terms, statements and queries, in which a program's strings
// are only ever data.
//
// Each step is built as a term, printed, and given to the one reader. So it meets every check and
// limit that script text does. A position's file is the JSON path of the value at fault.
package typed

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tmsdb/tmsdb/logic"
)

// maxPath keeps a message about a deeply nested value short.
const maxPath = 200

// slip returns an error whose path the callers fill in, with at, as it passes through them.
func slip(format string, args ...any) error { return logic.Position{}.Errorf(format, args...) }

// at places an error, if there is one, below a part of a path. It drops lines and columns of printed text.
func at(part string, err error) error {
	if e, ok := errors.AsType[*logic.Error](err); ok {
		e.Pos = logic.Position{File: fmt.Sprintf("%.*s", maxPath, part+e.Pos.File)}
	}
	return err
}

// decode reads exactly one JSON value. Its numbers keep their text.
func decode(data []byte, into any) error {
	if !utf8.Valid(data) {
		return slip("the JSON is not valid UTF-8")
	}
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return slip("this is not JSON: %v, at byte %d", err, syntax.Offset)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return slip("this is not JSON: it ends too soon")
	}
	if err != nil {
		return slip(`expected {"steps": [STEP, ...]}`)
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return slip("expected nothing after the JSON value")
	}
	// encoding/json would silently drop a repeated member, and replace half a surrogate pair.
	if !jsontext.Value(data).IsValid() {
		return slip("the JSON has a member twice in one object, or an unpaired surrogate in a string")
	}
	return nil
}

// ReadTerm reads one term. Errors are placed below the given name.
func ReadTerm(name string, data []byte) (logic.Term, error) {
	var value any
	if err := decode(data, &value); err != nil {
		return nil, at(name, err)
	}
	t, err := term(value)
	if err == nil {
		t, err = logic.ReadTerm(t.String())
	}
	return t, at(name, err)
}

// Read reads a script: {"steps": [...]}. An error is a *logic.Error.
func Read(data []byte) (logic.Script, error) {
	var body struct {
		Steps []json.RawMessage `json:"steps"`
	}
	if err := decode(data, &body); err != nil {
		return logic.Script{}, at("$", err)
	}
	if body.Steps == nil {
		return logic.Script{}, at("$", slip(`expected {"steps": [STEP, ...]}`))
	}
	var s script
	for i, raw := range body.Steps {
		path := fmt.Sprintf("$.steps[%d]", i)
		if err := s.add(raw, logic.Position{File: path}); err != nil {
			return logic.Script{}, at(path, err)
		}
	}
	if len(s.open) > 0 {
		s.Steps = append(s.Steps, logic.Step{Changes: s.open})
	}
	return s.Script, nil
}

type script struct {
	logic.Script
	open []logic.Change // since the last query
}

func (s *script) add(raw json.RawMessage, pos logic.Position) error {
	var value any
	if err := decode(raw, &value); err != nil {
		return err
	}
	o, kind, err := open(value)
	if err != nil {
		return err
	}
	if kind == "query" {
		return s.addQuery(o, pos)
	}
	clause, err := o.clause(kind)
	if err != nil {
		return err
	}
	read, err := logic.Read("", []byte("("+clause.String()+")."))
	if err != nil {
		return err
	}
	for _, change := range read.Steps[0].Changes {
		change.Pos = pos
		s.open = append(s.open, change)
	}
	for _, warning := range read.Warnings {
		s.Warnings = append(s.Warnings, &logic.Error{Pos: pos, Message: warning.Message})
	}
	return nil
}

func (s *script) addQuery(o object, pos logic.Position) error {
	t, err := o.one("query", term)
	if err != nil {
		return err
	}
	query, err := logic.ReadQuery("", "("+t.String()+")")
	query.Pos = pos
	s.Steps, s.open = append(s.Steps, logic.Step{Changes: s.open, Query: &query}), nil
	return err
}
