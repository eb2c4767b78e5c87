package kb

import (
	"maps"
	"slices"
	"strings"

	"github.com/tmsdb/tmsdb/catalog"
)

// Stats fills in what a knowledge base knows of itself.
func (k *KB) Stats() catalog.Stats {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	return catalog.Stats{Revision: k.revision, Statements: k.statements.slots.Len(), Nodes: k.tms.Nodes(), Assumptions: k.tms.Assumptions()}
}

// Nodes returns the names of up to catalog.MaxNodes of the nodes that start with prefix, sorted.
func (k *KB) Nodes(prefix string) []string {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	names := []string{}
	for name := range k.tms.Names() {
		if !strings.HasPrefix(name, prefix) {
			continue
		}
		if names = append(names, name); len(names) == catalog.MaxNodes {
			break
		}
	}
	slices.Sort(names)
	return names
}

// QueryNames returns the name of each kind of query.
func QueryNames() []string {
	return slices.Concat(kindsTaking(0), slices.Sorted(maps.Keys(wrappers)))
}
