package shell

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/peterh/liner"

	"github.com/tmsdb/tmsdb/internal/token"
	"github.com/tmsdb/tmsdb/logic"
)

type pipe struct{ lines *bufio.Scanner }

func newPipe(from io.Reader) pipe {
	lines := bufio.NewScanner(from)
	lines.Buffer(nil, logic.MaxInput)
	return pipe{lines}
}

func (p pipe) line(bool) (string, error) {
	if !p.lines.Scan() {
		return "", cmp.Or(p.lines.Err(), io.EOF)
	}
	return p.lines.Text(), nil
}

func (pipe) entered(string) {}

// A terminal edits lines, and keeps their history in the user's own folder.
type terminal struct {
	editor  *liner.State
	prompt  string
	history string // its path; empty if the user has no home
}

func openTerminal(ctx context.Context, s Shell) *terminal {
	t := &terminal{editor: liner.NewLiner(), prompt: s.Name + "> "}
	t.editor.SetCtrlCAborts(true)
	t.editor.SetMultiLineMode(true)
	t.editor.SetTabCompletionStyle(liner.TabPrints)
	t.editor.SetWordCompleter(func(line string, cursor int) (string, []string, string) {
		runes := []rune(line)
		head, completions := s.complete(ctx, string(runes[:cursor]))
		return head, completions, string(runes[cursor:])
	})
	if path, err := token.HomePath("history"); err == nil {
		t.history = path
	}
	if file, err := os.Open(t.history); err == nil {
		defer file.Close()
		_, _ = t.editor.ReadHistory(file) // what is readable of it will do
	}
	return t
}

func (t *terminal) line(continued bool) (string, error) {
	prompt := t.prompt
	if continued {
		prompt = strings.Repeat(" ", len(prompt)-2) + "| "
	}
	line, err := t.editor.Prompt(prompt)
	if errors.Is(err, liner.ErrPromptAborted) {
		err = errAbandoned
	}
	return line, err
}

// entered records an entry as one line, unless a comment would then swallow the rest.
func (t *terminal) entered(entry string) {
	lines := strings.Split(strings.TrimSpace(entry), "\n")
	if !strings.Contains(entry, "%") {
		lines = []string{strings.Join(lines, " ")}
	}
	for _, line := range lines {
		t.editor.AppendHistory(line)
	}
}

func (t *terminal) close() error {
	defer t.editor.Close()
	if t.history == "" {
		return nil
	}
	var history bytes.Buffer
	_, err := t.editor.WriteHistory(&history)
	return cmp.Or(err, os.MkdirAll(filepath.Dir(t.history), 0o700), os.WriteFile(t.history, history.Bytes(), 0o600))
}
