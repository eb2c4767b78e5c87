package catalog

import (
	"strings"

	"github.com/tmsdb/tmsdb/fault"
)

const maxNameLength = 64

// CheckName returns an error unless name can name a knowledge base: 1 to 64 ASCII letters,
// digits, '_', '-' and '.', of which the first is not a dot.
func CheckName(name string) error {
	foreign := func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune("_-.", r)
	}
	if name == "" || len(name) > maxNameLength || name[0] == '.' || strings.ContainsFunc(name, foreign) {
		return fault.New(fault.Input, "%.80q cannot name a knowledge base: use 1 to %d ASCII letters, digits, '_', '-' and '.', with no dot first",
			name, maxNameLength)
	}
	return nil
}
