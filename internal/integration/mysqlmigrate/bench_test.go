package mysqlmigrate_test

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/snowkey-go/snowkey/internal/testdb"
	"github.com/snowkey-go/snowkey/migrate"
)

var benchRows = flag.Int("rows", 1_000_000, "how many rows the benchmarks migrate, up to 1,600,000")

// durableServer writes a binary log, and waits for the disk at each commit.
func durableServer(b *testing.B) *testdb.Server {
	b.Helper()
	return testdb.StartMySQL(b, "innodb-buffer-pool-size=2G", "innodb-flush-log-at-trx-commit=1", "innodb-doublewrite=1",
		"innodb-flush-method=O_DIRECT", "loose-debug-no-sync=0", "loose-innodb-redo-log-capacity=2G",
		"loose-innodb-log-file-size=2G", "log-bin=binlog", "binlog-format=ROW", "sync-binlog=1", "server-id=1",
		"log-bin-trust-function-creators=1")
}

var uuidOfNumber = regexp.MustCompile(`\{uuid (.*?)\}`)

func store(b *testing.B, server *testdb.Server, rows int) *database {
	b.Helper()
	const uuid = "INSERT(INSERT(INSERT(INSERT(LEFT(SHA2(CONCAT($1), 256), 32), " +
		"21, 0, '-'), 17, 0, '-'), 13, 1, '-4'), 9, 0, '-')"
	sql := uuidOfNumber.ReplaceAllString(file(b, "store.sql"), uuid)
	return onServer(b, server, strings.ReplaceAll(sql, "{users}", fmt.Sprint(rows/10)))
}

func seconds(work func()) float64 {
	began := time.Now()
	work()
	return time.Since(began).Seconds()
}

// BenchmarkOnline times the command's start, cutover and finalize, beside the same change made offline.
// It reports the command's peak memory as Linux counts it, and the size at each stage.
func BenchmarkOnline(b *testing.B) {
	bin := filepath.Join(b.TempDir(), "snowkey")
	check(b, exec.CommandContext(b.Context(), "go", "build", "-o", bin, "../../../cmd/snowkey").Run())
	for b.Loop() {
		server := durableServer(b)
		db := store(b, server, *benchRows)
		byHand := seconds(func() { db.exec(file(b, "offline.sql")) })
		db.exec("DROP DATABASE " + db.name)

		db = store(b, server, *benchRows)
		export := db.export(migrate.Options{})
		exported := seconds(func() { db.exec(export) })
		db.exec("DROP DATABASE " + db.name)

		db = store(b, server, *benchRows)
		db.logSize("as loaded")
		var online, megabytes float64
		for _, args := range []string{"start", "cutover", "finalize --yes"} {
			cmd := exec.CommandContext(b.Context(), bin, strings.Fields("migrate "+args+" --dsn "+db.dsn)...)
			took := seconds(func() { megabytes = max(megabytes, peakMegabytes(b, cmd)) })
			online += took
			db.logSize(fmt.Sprintf("after %s, which took %.1f s", args, took))
		}
		db.do(retire(migrate.RetireOptions{}))
		db.logSize("after retire")
		db.do(retire(migrate.RetireOptions{Rewrite: true}))
		db.logSize("after retire --rewrite")

		db = store(b, server, *benchRows)
		db.exec("OPTIMIZE TABLE users, orders, items")
		db.logSize("with UUID keys, rebuilt")

		b.ReportMetric(byHand, "by-hand-s")
		b.ReportMetric(exported, "exported-s")
		b.ReportMetric(online, "online-s")
		b.ReportMetric(online/byHand, "over-by-hand")
		b.ReportMetric(online/exported, "over-exported")
		b.ReportMetric(megabytes, "peak-MB")
	}
}

var peakKB = regexp.MustCompile(`VmHWM:\s*(\d+)`)

func peakMegabytes(b *testing.B, cmd *exec.Cmd) (megabytes float64) {
	b.Helper()
	var output bytes.Buffer
	cmd.Stderr = &output
	check(b, cmd.Start())
	for ; ; time.Sleep(20 * time.Millisecond) {
		status, _ := os.ReadFile(fmt.Sprint("/proc/", cmd.Process.Pid, "/status"))
		match := peakKB.FindSubmatch(status)
		if match == nil { // It has ended.
			break
		}
		kb, _ := strconv.ParseFloat(string(match[1]), 64)
		megabytes = kb / 1000
	}
	if err := cmd.Wait(); err != nil {
		b.Fatalf("%v\n%s", err, &output)
	}
	return megabytes
}

func (db *database) logSize(when string) {
	for _, table := range db.lines("SELECT CONCAT(table_schema, '.', table_name) FROM information_schema.tables "+
		"WHERE table_schema IN (?, ?) AND table_type = 'BASE TABLE'", db.name, db.name+"_bigint") {
		db.exec("ANALYZE TABLE " + table)
	}
	size := db.text("SELECT 'tables', ROUND(SUM(IF(table_name LIKE 'snowkey%', 0, data_length + index_length)) / 1e6), "+
		"'MB, map', ROUND(SUM(IF(table_name LIKE 'snowkey_map%', data_length, 0)) / 1e6), 'MB' "+
		"FROM information_schema.tables WHERE table_schema IN (?, ?)", db.name, db.name+"_bigint")
	db.t.Logf("%s: %s", when, size)
}
