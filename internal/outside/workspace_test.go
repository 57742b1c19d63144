//go:build outside

package outside

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	module = "github.com/snowkey-go/snowkey"
	root   = "../.."
)

// workspace is a folder in which a test runs commands.
type workspace struct {
	t   *testing.T
	dir string
	env []string
}

func (w workspace) with(env ...string) workspace {
	w.env = slices.Concat(w.env, env)
	return w
}

// try returns the command's standard output.
func (w workspace) try(name string, args ...string) (string, error) {
	var stderr strings.Builder
	cmd := exec.CommandContext(w.t.Context(), name, args...)
	cmd.Dir, cmd.Stderr = w.dir, &stderr
	cmd.Env = slices.Concat(cmd.Environ(), []string{"GOWORK=off", "DATABASE_URL="}, w.env)
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w\n%s%s", name, strings.Join(args, " "), err, out, &stderr)
	}
	return strings.TrimSpace(string(out)), nil
}

func (w workspace) run(name string, args ...string) string {
	w.t.Helper()
	out, err := w.try(name, args...)
	if err != nil {
		w.t.Fatal(err)
	}
	return out
}

func (w workspace) read(name string) string {
	w.t.Helper()
	data, err := os.ReadFile(filepath.Join(w.dir, name))
	if err != nil {
		w.t.Fatal(err)
	}
	return string(data)
}

func (w workspace) write(name, text string) {
	w.t.Helper()
	path := filepath.Join(w.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		w.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		w.t.Fatal(err)
	}
}

// clone commits the working tree to a new repository. The dates are fixed, so
// that the same tree adds only one version to the module cache.
func clone(t *testing.T) workspace {
	t.Helper()
	const date = "2026-01-01T00:00:00Z"
	tree, err := filepath.Abs(root)
	if err != nil {
		t.Fatal(err)
	}
	w := workspace{t: t, dir: t.TempDir()}
	w = w.with("GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_AUTHOR_DATE="+date, "GIT_COMMITTER_DATE="+date)
	w.run("git", "init", "-q")
	w.run("git", "--work-tree", tree, "add", "-A")
	w.run("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", "snapshot")
	w.run("git", "reset", "-q", "--hard")
	return w
}

// viaGit returns an empty folder in which Go fetches the module from repo.
func viaGit(t *testing.T, repo workspace) workspace {
	t.Helper()
	return workspace{t: t, dir: t.TempDir()}.with(
		"GOPRIVATE=github.com/snowkey-go",
		"GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=url.file://"+repo.dir+".insteadOf",
		"GIT_CONFIG_VALUE_0=https://"+module,
		"GIT_ALLOW_PROTOCOL=file",
	)
}

// viaReplace returns a new module that takes Snowkey from repo's folder.
func viaReplace(t *testing.T, repo workspace) workspace {
	t.Helper()
	// With no git to fall back on, only the replace can supply the module.
	w := workspace{t: t, dir: t.TempDir()}.with("GOPRIVATE=github.com/snowkey-go", "GIT_ALLOW_PROTOCOL=file").newModule()
	w.run("go", "mod", "edit", "-require", module+"@v0.0.0", "-replace", module+"="+repo.dir)
	return w
}

// eachRoute runs test in a new module for each way of getting Snowkey.
func eachRoute(t *testing.T, test func(*testing.T, workspace)) {
	t.Helper()
	repo := clone(t)
	t.Run("git", func(t *testing.T) { test(t, viaGit(t, repo).newModule()) })
	t.Run("replace", func(t *testing.T) { test(t, viaReplace(t, repo)) })
}

func (w workspace) newModule() workspace {
	w.t.Helper()
	w.run("go", "mod", "init", "example.com/app")
	return w
}
