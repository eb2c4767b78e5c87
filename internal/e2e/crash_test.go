//go:build unix

package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tmsdb/tmsdb/client"
	"github.com/tmsdb/tmsdb/fault"
)

const testToken = "secret"

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// tmsd is the command that serves dir, after the shell has run setup.
func tmsd(dir, setup string) *exec.Cmd {
	cmd := exec.Command("sh", "-c", setup+"\n"+`exec "$@"`, "sh", filepath.Join(bin, "tmsd"), "--data", dir)
	cmd.Env = []string{"TMS_TOKEN=" + testToken}
	return cmd
}

func start(t *testing.T, cmd *exec.Cmd) (*daemon, *client.Client) {
	t.Helper()
	dependOnSources(t)
	d, err := launch(cmd)
	check(t, err)
	t.Cleanup(d.kill)
	servers, err := client.ParseServers(d.url)
	check(t, err)
	c := client.New(servers, testToken)
	c.RetryFor = 0
	return d, c
}

// write commits a transaction of two statements, which must stand or fall together.
func write(t *testing.T, c *client.Client, id string) error {
	script := fmt.Sprintf("left(%s). right(%[1]s).", id)
	_, err := c.Run(t.Context(), client.Request{KB: "k", Files: []client.File{{Name: "w.tms", Text: []byte(script)}}}, io.Discard)
	return err
}

// wantWrites checks that every acknowledged write is there, and that no write is there by half.
func wantWrites(t *testing.T, c *client.Client, acknowledged []string) {
	t.Helper()
	var out bytes.Buffer
	_, err := c.Run(t.Context(), client.Request{KB: "k", Queries: []string{"context([])"}}, &out)
	check(t, err)
	var result struct {
		Answers []struct{ Rows []struct{ Node string } }
	}
	check(t, json.Unmarshal(out.Bytes(), &result))
	halves := map[string]int{}
	for _, row := range result.Answers[0].Rows {
		_, id, _ := strings.Cut(strings.TrimSuffix(row.Node, ")"), "(")
		halves[id]++
	}
	for _, id := range acknowledged {
		if halves[id] == 0 {
			t.Fatalf("write %.40s of %d was acknowledged and is gone", id, len(acknowledged))
		}
	}
	for id, n := range halves {
		if n != 2 {
			t.Fatalf("half of write %.40s is there", id)
		}
	}
}

func TestKillLosesNoAcknowledgedWrite(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	var mu sync.Mutex
	var acknowledged []string
	d, c := start(t, tmsd(dir, ""))
	// The long round outlasts a flush of the store, so restarts meet the log alone, and store and tail.
	for round, length := range []time.Duration{0, 50 * time.Millisecond, 1100 * time.Millisecond, 10 * time.Millisecond, 200 * time.Millisecond} {
		var writers sync.WaitGroup
		var killed atomic.Bool
		started := make(chan struct{})
		noteStart := sync.OnceFunc(func() { close(started) })
		for writer := range 16 {
			writers.Go(func() {
				defer noteStart()
				for i := 0; ; i++ {
					id := fmt.Sprintf("w%d_%d_%d", round, writer, i)
					if err := write(t, c, id); err != nil {
						if !killed.Load() {
							t.Error(err)
						}
						return
					}
					mu.Lock()
					acknowledged = append(acknowledged, id)
					mu.Unlock()
					noteStart()
				}
			})
		}
		<-started
		time.Sleep(length)
		killed.Store(true)
		d.kill()
		writers.Wait()
		d, c = start(t, tmsd(dir, ""))
		wantWrites(t, c, acknowledged)
	}
	check(t, d.stop())
	t.Logf("%d writes were acknowledged", len(acknowledged))
}

func TestFileThatCannotGrowStopsAcknowledgements(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	d, c := start(t, tmsd(dir, "ulimit -f 16384")) // blocks of 512 bytes: one log segment, less its overrun
	var acknowledged []string
	var err error
	for i := 0; err == nil && i < 1000; i++ {
		id := fmt.Sprint(strings.Repeat("w", 30_000), i)
		if err = write(t, c, id); err == nil {
			acknowledged = append(acknowledged, id)
		}
	}
	for _, err := range []error{err, write(t, c, "small")} {
		if err == nil || fault.Of(err).Class != fault.Unavailable {
			t.Fatalf("after %d writes: %v", len(acknowledged), err)
		}
	}
	wantWrites(t, c, acknowledged)
	d.kill()
	_, c = start(t, tmsd(dir, ""))
	check(t, write(t, c, "again"))
	wantWrites(t, c, append(acknowledged, "again"))
}

func TestFlippedByteIsNotServed(t *testing.T) {
	t.Parallel()
	for _, pattern := range []string{"state.db", "wal/*.wal"} {
		dir := t.TempDir()
		d, c := start(t, tmsd(dir, ""))
		check(t, write(t, c, "precious"))
		check(t, d.stop())
		paths, err := filepath.Glob(filepath.Join(dir, pattern))
		check(t, err)
		data, err := os.ReadFile(paths[0])
		check(t, err)
		check(t, os.WriteFile(paths[0], bytes.ReplaceAll(data, []byte("precious"), []byte("previous")), 0o600))
		if d, err = launch(tmsd(dir, "")); err == nil {
			d.kill()
			t.Fatalf("tmsd serves with a damaged %s", pattern)
		}
		if !strings.Contains(err.Error(), "exit status 7") || !strings.Contains(err.Error(), "damaged") {
			t.Errorf("%s: %v", pattern, err)
		}
	}
}
