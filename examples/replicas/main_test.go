package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/snowkey-go/snowkey/internal/testdb"
)

func TestMain(m *testing.M) {
	if os.Getenv("SNOWKEY_RUN_EXAMPLE") != "" {
		main()
		return
	}
	testdb.Main(m)
}

func TestReplicas(t *testing.T) {
	for name, url := range map[string]string{"sqlite": "", "postgres": testdb.Postgres(t), "mysql": testdb.MySQL(t)} {
		cmd := exec.CommandContext(t.Context(), os.Args[0])
		cmd.Env = append(os.Environ(), "SNOWKEY_RUN_EXAMPLE=1", "DATABASE_URL="+url, "GORACE=atexit_sleep_ms=0")
		out, err := cmd.CombinedOutput()
		nodes := map[string]bool{}
		for _, node := range regexp.MustCompile(`on node \d+`).FindAllString(string(out), -1) {
			nodes[node] = true
		}
		if err != nil || len(nodes) != replicas || !strings.Contains(string(out), "the table has 10000 rows") {
			t.Errorf("%s: %v\n%s", name, err, out)
		}
	}
}
