// Package catalog describes the knowledge bases of a database, as the embedded database and the client both report them.
package catalog

import (
	"fmt"
	"io"
	"text/tabwriter"
)

// MaxNodes is the most names that a search for nodes returns.
const MaxNodes = 1000

// Stats describes one knowledge base.
type Stats struct {
	Name           string `json:"name"`
	Revision       uint64 `json:"revision"`
	Statements     int    `json:"statements"`
	Nodes          int    `json:"nodes"`
	Assumptions    int    `json:"assumptions"`
	OldestRevision uint64 `json:"oldest_revision" doc:"The earliest revision from which a watch can resume"`
}

// A List is knowledge bases in order of name.
type List struct {
	KnowledgeBases []Stats `json:"knowledge_bases"`
}

// WriteText writes one figure on each line.
func (s Stats) WriteText(w io.Writer) error {
	_, err := fmt.Fprintf(w, "name:            %s\nrevision:        %d\nstatements:      %d\nnodes:           %d\nassumptions:     %d\noldest revision: %d\n",
		s.Name, s.Revision, s.Statements, s.Nodes, s.Assumptions, s.OldestRevision)
	return err
}

// WriteText writes a table.
func (l List) WriteText(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NAME\tREVISION\tSTATEMENTS\tNODES\tASSUMPTIONS")
	for _, s := range l.KnowledgeBases {
		fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%d\n", s.Name, s.Revision, s.Statements, s.Nodes, s.Assumptions)
	}
	return table.Flush()
}
