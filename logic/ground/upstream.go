package ground

// Upstream returns the given predicates and all that they depend on.
func (g *Graph) Upstream(of ...Predicate) map[Predicate]bool {
	result := map[Predicate]bool{}
	var starts []*vertex
	for _, p := range of {
		if result[p] = true; g.vertices[p] != nil {
			starts = append(starts, g.vertices[p])
		}
	}
	for v := range reach(starts, up) {
		result[v.predicate] = true
	}
	return result
}
