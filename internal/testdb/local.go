package testdb

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"time"
)

// recipe holds the commands that make and run a server from local binaries.
type recipe struct {
	setup, serve []string
	signal       string // ends the server at once
}

// guardScript cleans up after a server. It reads the ID of the running process
// group, or an empty line for none, until its input closes. The kernel closes
// that when the test binary ends, so a panic or a kill leaves nothing behind.
const guardScript = `
while read -r line; do group=$line; done
if [ -n "$group" ] && kill -s "$2" -- "-$group"; then
	tries=100
	while [ $((tries -= 1)) -gt 0 ] && kill -s 0 "$group"; do sleep 0.1; done
fi
rm -rf "$1" || { sleep 1; rm -rf "$1"; }`

// local is a server in a temporary folder.
type local struct {
	recipe
	dir     string
	port    int
	attr    *syscall.SysProcAttr
	guard   *exec.Cmd
	toGuard io.WriteCloser

	cmd    *exec.Cmd
	exited chan struct{} // closed once cmd has ended
}

func newLocal(e engine, o order) (host, error) {
	program, err := e.findProgram()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "snowkey-testdb-")
	if err != nil {
		return nil, err
	}
	l := &local{recipe: e.local(program, dir, o), dir: dir, port: o.port}
	if err := l.startGuard(); err != nil {
		return nil, errors.Join(err, os.Remove(dir))
	}
	if err := l.initialize(); err != nil {
		return nil, errors.Join(err, l.remove())
	}
	return l, nil
}

func (l *local) startGuard() (err error) {
	l.guard = exec.Command("sh", "-c", guardScript, "testdb-guard", l.dir, l.signal)
	l.guard.SysProcAttr = ownGroup() // out of reach of Ctrl-C
	if l.toGuard, err = l.guard.StdinPipe(); err != nil {
		return err
	}
	return l.guard.Start()
}

func (l *local) initialize() (err error) {
	if l.attr, err = unprivileged(l.dir); err != nil {
		return err
	}
	if err := l.run(l.setup); err != nil {
		return err
	}
	if err := l.wait(); err != nil {
		return err
	}
	if !l.cmd.ProcessState.Success() {
		return l.check()
	}
	return nil
}

func (l *local) address() string { return net.JoinHostPort("127.0.0.1", strconv.Itoa(l.port)) }

func (l *local) command(ctx context.Context, program string, args ...string) ([]byte, error) {
	path := filepath.Join(filepath.Dir(l.serve[0]), program)
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Env = append(os.Environ(), "PGHOST=127.0.0.1", "PGPORT="+strconv.Itoa(l.port))
	return cmd.CombinedOutput()
}

func (l *local) logPath() string { return filepath.Join(l.dir, "log") }

func (l *local) run(argv []string) error {
	log, err := os.Create(l.logPath())
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = l.dir, log, log, l.attr
	if err := cmd.Start(); err != nil {
		return err
	}
	_, err = fmt.Fprintln(l.toGuard, cmd.Process.Pid)
	exited := make(chan struct{})
	l.cmd, l.exited = cmd, exited
	go func() {
		_ = cmd.Wait() // check reports the outcome
		_, _ = fmt.Fprintln(l.toGuard)
		close(exited)
	}()
	return err
}

func (l *local) wait() error {
	select {
	case <-l.exited:
		return nil
	case <-time.After(patience):
		return fmt.Errorf("%s is still running after %v", l.cmd.Path, patience)
	}
}

func (l *local) start() error { return l.run(l.serve) }

func (l *local) check() error {
	select {
	case <-l.exited:
		log, err := os.ReadFile(l.logPath())
		return errors.Join(fmt.Errorf("%s ended with %v:\n%s", l.cmd.Path, l.cmd.ProcessState, log), err)
	default:
		return nil
	}
}

func (l *local) crash() error {
	if l.cmd == nil || l.check() != nil {
		return nil //nolint:nilerr // a server that has ended needs no crash
	}
	err := exec.Command("sh", "-c", `kill -s "$0" "$1"`, l.signal, strconv.Itoa(l.cmd.Process.Pid)).Run()
	return errors.Join(err, l.wait())
}

func (l *local) remove() error {
	return errors.Join(l.crash(), l.toGuard.Close(), l.guard.Wait())
}
