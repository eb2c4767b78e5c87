//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tmsdb/tmsdb/client"
	"github.com/tmsdb/tmsdb/watch"
)

// A writer and "tmsctl watch" go on while the daemon is killed or stopped under them.
func TestWatchAndWritesOutliveTheDaemon(t *testing.T) {
	const writes = 400
	dir := t.TempDir()
	d, c := start(t, tmsd(dir, ""))
	c.RetryFor = client.DefaultRetryFor
	p := func(i int) client.Step { return client.Assume(client.Compound("p", client.Int(i))) }
	_, err := c.Exec(t.Context(), "k", p(1))
	check(t, err)

	watcher := exec.CommandContext(t.Context(), filepath.Join(bin, "tmsctl"), "watch", "p(_)", "--kb", "k", "--json", "--server", d.url)
	watcher.Env, watcher.Stderr = d.Env, os.Stderr
	out, err := watcher.StdoutPipe()
	check(t, err)
	check(t, watcher.Start())
	events, written := json.NewDecoder(out), make(chan error, 1)
	var event watch.Event
	check(t, events.Decode(&event))
	go func() {
		var err error
		for i := 2; i <= writes && err == nil; i++ { // a write that was applied twice would meet a conflict
			_, err = c.Do(t.Context(), client.Request{KB: "k", Steps: []client.Step{client.Retract(p(i - 1)), p(i)}, Guard: client.Guard{IfRevision: new(uint64(i - 1))}})
		}
		written <- err
	}()

	for i := 2; i <= writes; i++ {
		check(t, events.Decode(&event))
		counts := map[string]string{}
		for _, label := range event.Labels {
			counts[label.Node] = label.Count.String()
		}
		if event.Revision != uint64(i) || len(counts) != 2 || counts[fmt.Sprintf("p(%d)", i-1)]+counts[fmt.Sprintf("p(%d)", i)] != "01" {
			t.Fatalf("got %+v, want revision %d", event, i)
		}
		if i%70 > 0 {
			continue
		}
		if i%140 == 0 {
			check(t, d.stop())
		}
		d.kill()
		again := tmsd(dir, "")
		again.Args = append(again.Args, "--listen", strings.TrimPrefix(d.url, "http://"))
		d, _ = start(t, again)
	}
	check(t, <-written)
	check(t, watcher.Process.Signal(os.Interrupt))
	check(t, watcher.Wait())
}
