package main

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/tmsdb/tmsdb/internal/token"
)

const megabyte = 1e6

// A daemon is a tmsd of the benchmark's own, on a free port.
type daemon struct {
	cmd             *exec.Cmd
	dir, url, token string
}

var servingLine = regexp.MustCompile(`msg=serving url=(\S+)`)

// startDaemon returns once tmsd listens.
func startDaemon(ctx context.Context, o options, dir string) (*daemon, error) {
	d := &daemon{dir: dir, token: rand.Text()}
	d.cmd = exec.CommandContext(ctx, o.executable("tmsd"), "--data", dir, "--listen", "127.0.0.1:0")
	d.cmd.Env = append(os.Environ(), token.Variable+"="+d.token)
	log, err := d.cmd.StderrPipe()
	if err != nil {
		return nil, err
	}
	if err := d.cmd.Start(); err != nil {
		return nil, err
	}
	var last string
	for lines := bufio.NewScanner(log); lines.Scan(); last = lines.Text() {
		if match := servingLine.FindStringSubmatch(lines.Text()); match != nil {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			d.url = match[1]
			return d, nil
		}
	}
	return nil, errors.Join(fmt.Errorf("tmsd did not start: %s", last), d.cmd.Wait())
}

// run sends a script, and returns the JSON answer.
func (d *daemon) run(ctx context.Context, script string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, d.url+"/v1/kbs/bench/run", strings.NewReader(script))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+d.token)
	request.Header.Set("Content-Type", "text/plain")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("tmsd answered %s: %s", response.Status, body)
	}
	return body, err
}

// kill does nothing to a daemon that has ended.
func (d *daemon) kill() {
	_ = d.cmd.Process.Kill()
	_ = d.cmd.Wait()
}

// stop ends the daemon cleanly, and returns the most memory that it held, its last writes included.
// The figure that wait(2) gives would not do, as it counts what this process held before the exec.
func (d *daemon) stop() (peak float64, err error) {
	if peak, err = d.memory("VmHWM"); err != nil {
		return 0, err
	}
	if err := d.cmd.Process.Signal(os.Interrupt); err != nil {
		return 0, err
	}
	for {
		latest, err := d.memory("VmHWM")
		if err != nil {
			return peak, d.cmd.Wait()
		}
		peak = latest
		time.Sleep(5 * time.Millisecond)
	}
}

// memory reads a field of Linux's account of the process, in megabytes.
func (d *daemon) memory(field string) (float64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", d.cmd.Process.Pid))
	if err != nil {
		return 0, fmt.Errorf("measuring memory needs Linux: %w", err)
	}
	_, after, _ := strings.Cut(string(status), field+":")
	digits, _, _ := strings.Cut(after, "kB")
	kibibytes, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	return kibibytes * 1024 / megabyte, err
}

// disk adds up the sizes of the daemon's files, in megabytes.
func (d *daemon) disk() (total float64, err error) {
	err = filepath.Walk(d.dir, func(_ string, info fs.FileInfo, err error) error {
		if errors.Is(err, fs.ErrNotExist) { // tmsd has just dropped it
			return nil
		}
		if err == nil {
			total += float64(info.Size()) / megabyte
		}
		return err
	})
	return total, err
}
