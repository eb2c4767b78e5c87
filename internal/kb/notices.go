package kb

import (
	"fmt"
	"maps"
	"slices"
)

// maxNotices bounds the warnings that wait for someone to hear them.
const maxNotices = 100

// A notice is the occasion for a warning about a rule.
type notice struct {
	rule    uint32
	negated string // if set, the warning stands only while this is no assumption
}

func (k *KB) notify(r *rule, negated, format string, args ...any) {
	if n := (notice{r.slot, negated}); len(k.notices) < maxNotices && k.notices[n] == "" {
		k.notices[n] = fmt.Sprintf("an instance of %s does not fire: %s", r.text, fmt.Sprintf(format, args...))
	}
}

// takeNotices returns the warnings that grounding has raised since the last call.
func (k *KB) takeNotices() []string {
	if len(k.notices) == 0 {
		return nil
	}
	defer clear(k.notices)
	maps.DeleteFunc(k.notices, func(n notice, _ string) bool { return n.negated != "" && k.tms.About(n.negated).Assumption })
	return slices.Sorted(maps.Values(k.notices))
}
