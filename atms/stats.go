package atms

// Nodes returns how many nodes have names.
func (t *TMS) Nodes() int { return t.ids.Len() }
