//go:build outside

package outside

import (
	"runtime"
	"strings"
	"testing"
)

// unoptimized shortens builds whose results are thrown away.
const unoptimized = "-gcflags=all=-N -l -dwarf=false"

func TestBuildsWithoutCgo(t *testing.T) {
	for _, target := range []string{"linux/386", "darwin/arm64", "windows/amd64"} {
		t.Run(target, func(t *testing.T) {
			goos, goarch, _ := strings.Cut(target, "/")
			workspace{t: t, dir: root}.with("CGO_ENABLED=0", "GOOS="+goos, "GOARCH="+goarch).run("go", "build", unoptimized,
				"./sqltype", "./opaque", "./bridge", "./core", "./lease",
				"./gormplugin", "./entmixin", "./migrate/...", "./cmd/snowkey")
		})
	}
}

// A misaligned 64-bit atomic or an int that overflows shows only at run time.
func TestRunsOn32Bits(t *testing.T) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("needs a machine that runs linux/386 binaries")
	}
	w := workspace{t: t, dir: root}.with("CGO_ENABLED=0", "GOARCH=386")
	w.run("go", "test", "-short", "./sqltype", "./opaque", "./core")
}
