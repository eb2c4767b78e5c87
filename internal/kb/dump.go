package kb

import "slices"

// NewAt returns an empty knowledge base whose first change makes the revision after the given one.
func NewAt(revision uint64) *KB {
	k := New()
	k.revision = revision
	return k
}

// Dump returns the canonical text of every statement at one revision, sorted.
func (k *KB) Dump() (texts []string, revision uint64) {
	k.mutex.Lock()
	texts, revision = make([]string, 0, k.statements.slots.Len()), k.revision
	for i := range k.statements.entries {
		if e := &k.statements.entries[i]; e.stands {
			texts = append(texts, e.text)
		}
	}
	k.mutex.Unlock()
	slices.Sort(texts)
	return texts, revision
}
