package migrate_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/snowkey-go/snowkey/internal/testdb"
	"github.com/snowkey-go/snowkey/migrate"
)

var benchRows = flag.Int("rows", 1_000_000, "how many rows the benchmarks migrate")

// store makes a durable server with users, their orders and those orders' items, 1 to 3 to 6.
func store(b *testing.B, rows int) *database {
	b.Helper()
	server := testdb.StartPostgres(b, "fsync=on", "synchronous_commit=on", "full_page_writes=on", "shared_buffers=1GB",
		"max_wal_size=8GB", "wal_level=replica")
	db := openDatabase(b, server.DSN(), strings.ReplaceAll(file(b, "store.sql"), "{users}", fmt.Sprint(rows/10)))
	db.exec("VACUUM ANALYZE users, orders, items")
	db.admin.exec("CHECKPOINT")
	return db
}

func seconds(work func()) float64 {
	began := time.Now()
	work()
	return time.Since(began).Seconds()
}

// BenchmarkOnline times start, cutover and finalize beside the same change made offline.
func BenchmarkOnline(b *testing.B) {
	for b.Loop() {
		parts := strings.Split(file(b, "offline.sql"), "-- part\n")
		db := store(b, *benchRows)
		tuned := seconds(func() { db.exec(strings.Join(parts, "")) })
		db = store(b, *benchRows)
		plain := seconds(func() { db.exec(parts[0] + parts[2] + parts[1] + parts[3]) })
		db = store(b, *benchRows)
		opts, title, began := migrate.Options{}, "", time.Now()
		spent := map[string]time.Duration{}
		opts.Progress = func(p migrate.Progress) {
			spent[title] += time.Since(began).Round(time.Millisecond)
			title, began = strings.Fields(p.Title)[0], time.Now()
		}
		online := seconds(func() { db.doWith(opts, start, cutover, finalize) })
		b.Logf("time by the first word of the step: %v", spent)
		b.ReportMetric(plain, "offline-plain-s")
		b.ReportMetric(tuned, "offline-tuned-s")
		b.ReportMetric(online, "online-s")
		b.ReportMetric(online/plain, "over-plain")
		b.ReportMetric(online/tuned, "over-tuned")
	}
}

// BenchmarkScale runs the command on ten times the rows, and reports its peak memory as Linux counts it.
func BenchmarkScale(b *testing.B) {
	bin := filepath.Join(b.TempDir(), "snowkey")
	check(b, exec.CommandContext(b.Context(), "go", "build", "-o", bin, "../../../cmd/snowkey").Run())
	peakKB := regexp.MustCompile(`VmHWM:\s*(\d+)`)
	measure := func(rows int) (took, megabytes float64) {
		dsn := store(b, rows).dsn
		for _, args := range [][]string{{"start"}, {"cutover"}, {"finalize", "--yes"}} {
			cmd := exec.CommandContext(b.Context(), bin, append(append([]string{"migrate"}, args...), "--dsn", dsn)...)
			took += seconds(func() {
				check(b, cmd.Start())
				for {
					status, _ := os.ReadFile(fmt.Sprint("/proc/", cmd.Process.Pid, "/status"))
					match := peakKB.FindSubmatch(status)
					if match == nil { // it has ended
						break
					}
					kb, _ := strconv.ParseFloat(string(match[1]), 64)
					megabytes = max(megabytes, kb/1000)
					time.Sleep(20 * time.Millisecond)
				}
				check(b, cmd.Wait())
			})
		}
		return took, megabytes
	}
	for b.Loop() {
		// A short run catches the machine at one moment, so it runs on both sides of the long one.
		before, _ := measure(*benchRows)
		large, megabytes := measure(10 * *benchRows)
		after, _ := measure(*benchRows)
		small := (before + after) / 2
		b.Logf("the small case took %.1f s before and %.1f s after", before, after)
		b.ReportMetric(small, "small-s")
		b.ReportMetric(large, "large-s")
		b.ReportMetric(large/small, "growth")
		b.ReportMetric(megabytes, "peak-MB")
	}
}

// BenchmarkWide times the plan and the cutover of 150 tables, and the part of it that holds locks.
func BenchmarkWide(b *testing.B) {
	for b.Loop() {
		db := openDatabase(b, testdb.StartPostgres(b, "fsync=on", "synchronous_commit=on").DSN(), wideSchema)
		b.ReportMetric(seconds(func() { db.plan(none) }), "plan-s")
		db.do(start)
		reader, done := db.app(oldPath), make(chan float64)
		var stopping atomic.Bool
		go func() {
			var worst float64
			for ; !stopping.Load(); time.Sleep(time.Millisecond) {
				worst = max(worst, seconds(func() {
					if _, err := reader.conn.Exec(b.Context(), "SELECT FROM hub"); err != nil {
						b.Error(err)
					}
				}))
			}
			done <- worst
		}()
		b.ReportMetric(seconds(func() { db.do(cutover) }), "cutover-s")
		stopping.Store(true)
		b.ReportMetric(<-done, "locked-s")
	}
}
