//go:build unix

package lease_test

import (
	"archive/zip"
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/snowkey-go/snowkey/lease"
	"github.com/snowkey-go/snowkey/sqltype"
)

// buildFirstRelease builds testdata/release1/main.go with the first release's
// own lease package, which source.zip freezes.
func buildFirstRelease(t *testing.T) string {
	dir := t.TempDir()
	source, err := zip.OpenReader("testdata/release1/source.zip")
	must(t, err)
	defer source.Close()
	must(t, os.CopyFS(dir, source))
	for _, path := range []string{"testdata/release1/main.go", "../../../go.mod", "../../../go.sum"} {
		text, err := os.ReadFile(path)
		must(t, err)
		must(t, os.WriteFile(filepath.Join(dir, filepath.Base(path)), text, 0o600))
	}
	build := exec.CommandContext(t.Context(), "go", "build", "-buildvcs=false", "-o", "release1", ".")
	build.Dir, build.Env = dir, append(os.Environ(), "GOWORK=off")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return filepath.Join(dir, "release1")
}

// An oldProcess is a running program of the first release.
type oldProcess struct {
	cmd *exec.Cmd
	in  io.WriteCloser
	out *bufio.Scanner
}

func startOld(t *testing.T, program string, d database) *oldProcess {
	p := &oldProcess{cmd: exec.CommandContext(t.Context(), program, d.driver, d.dsn)}
	p.cmd.Stderr = os.Stderr
	stdout, err := p.cmd.StdoutPipe()
	must(t, err)
	p.in, err = p.cmd.StdinPipe()
	must(t, err)
	p.out = bufio.NewScanner(stdout)
	must(t, p.cmd.Start())
	return p
}

// next returns a new ID, and the nodes that the process lists.
func (p *oldProcess) next(t *testing.T) (sqltype.ID, string) {
	t.Helper()
	_, _ = fmt.Fprintln(p.in) // a failure shows as no answer
	if !p.out.Scan() {
		t.Fatalf("the old process ended: %v", p.cmd.Wait())
	}
	id, nodes, _ := strings.Cut(p.out.Text(), " ")
	return sqltype.MustParse(id), nodes
}

func (p *oldProcess) stop(t *testing.T) {
	must(t, p.in.Close())
	must(t, p.cmd.Wait())
}

func TestRollingUpgrade(t *testing.T) {
	t.Parallel()
	program := buildFirstRelease(t)
	twoNodes := lease.WithNodeRange(0, 1)
	for _, first := range []string{"old", "new"} {
		t.Run(first+" first", func(t *testing.T) {
			t.Parallel()
			each(t, []string{"pgx", "mysql"}, func(t *testing.T, d database) {
				db := d.pool(t)
				if first == "new" {
					must(t, open(t, db, twoNodes).Close(t.Context()))
				}
				old := startOld(t, program, d)
				oldID, _ := old.next(t)
				gen := open(t, db, twoNodes)
				layout := gen.Layout()
				if _, listed := old.next(t); listed != "[0 1]" || layout.Decode(oldID).Node == gen.Stats().Node {
					t.Errorf("the old process lists %s, and has issued %+v beside node %d",
						listed, layout.Decode(oldID), gen.Stats().Node)
				}
				refused(t, db, lease.ErrNoFreeNode, "nodes 0 to 1", twoNodes)

				// Each release takes over the other's node.
				oldID, _ = old.next(t)
				old.stop(t)
				if id := next(t, open(t, db, twoNodes)); id <= oldID {
					t.Errorf("ID %d after the old release's %d", id, oldID)
				}
				newID := next(t, gen)
				must(t, gen.Close(t.Context()))
				old = startOld(t, program, d)
				if id, _ := old.next(t); id <= newID || time.Until(timeOf(id)) > time.Second {
					t.Errorf("the old release's ID %d after %d", id, newID)
				}
				old.stop(t)
			})
		})
	}
}
