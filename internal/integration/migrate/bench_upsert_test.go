package migrate_test

import (
	"fmt"
	"strings"
	"testing"
)

// BenchmarkUpserts reports the time for each row of one long statement, before and after start.
func BenchmarkUpserts(b *testing.B) {
	for _, rows := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			for b.Loop() {
				db := newDatabase(b, file(b, "shop.sql"))
				user := db.text(idOf("u1"))
				values := make([]string, rows)
				for i := range values {
					values[i] = fmt.Sprintf("('%s', %d)", user, i+1)
				}
				sql := "INSERT INTO tallies (user_id, day) VALUES " + strings.Join(values, ", ") +
					" ON CONFLICT (user_id, day) DO UPDATE SET n = 2"
				measure := func(phase string) {
					app := db.app("public")
					app.exec("DELETE FROM tallies")
					for _, c := range [][2]string{{"new", sql}, {"stored", sql}, {"in-block", "DO $$ BEGIN " + sql + "; END $$"}} {
						b.ReportMetric(seconds(func() { app.exec(c[1]) })*1e6/float64(rows), phase+"-"+c[0]+"-µs")
					}
				}
				measure("plain")
				db.do(start)
				measure("started")
			}
		})
	}
}
