package watch

import (
	"bytes"
	"fmt"
	"io"
	"math/big"
	"strings"
)

// WriteText writes the event for people to read, in one piece.
func (e Event) WriteText(w io.Writer) error {
	var out bytes.Buffer
	if e.Kind == State {
		fmt.Fprintf(&out, "At revision %d:\n", e.Revision)
	} else {
		fmt.Fprintf(&out, "Revision %d:\n", e.Revision)
	}
	for _, label := range e.Labels {
		if label.Count.Sign() == 0 {
			fmt.Fprintf(&out, "  %s no longer holds\n", label.Node)
		} else {
			fmt.Fprintf(&out, "  %s holds in %s\n", label.Node, label.text())
		}
	}
	if e.Nogoods != nil && e.Nogoods.Added.Count.Sign() > 0 {
		fmt.Fprintf(&out, "  nogoods added: %s\n", e.Nogoods.Added.text())
	}
	if e.Nogoods != nil && e.Nogoods.Removed.Count.Sign() > 0 {
		fmt.Fprintf(&out, "  nogoods removed: %s\n", e.Nogoods.Removed.text())
	}
	if len(e.Labels) == 0 && e.Nogoods == nil {
		out.WriteString("  no matching node holds, and there are no nogoods\n")
	}
	_, err := out.WriteTo(w)
	return err
}

func (f Family) text() string {
	var parts []string
	for _, set := range f.Sets {
		parts = append(parts, "{"+strings.Join(set, ", ")+"}")
	}
	if hidden := new(big.Int).Sub(f.Count.Int, big.NewInt(int64(len(f.Sets)))); hidden.Sign() > 0 {
		parts = append(parts, fmt.Sprintf("%v not listed", hidden))
	}
	return strings.Join(parts, ", ")
}
