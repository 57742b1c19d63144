package migrate_test

import "testing"

// BenchmarkExport times an exported file beside the tuned offline change, which runs on both sides of it.
func BenchmarkExport(b *testing.B) {
	measure := func(change func(*database) string) float64 {
		db := store(b, *benchRows)
		sql := change(db)
		took := seconds(func() { db.exec(sql) })
		// The server lives on, and its vacuum would slow the next measurement.
		db.exec("DROP TABLE IF EXISTS users, orders, items, map, snowkey.map")
		return took
	}
	tuned := func(*database) string { return file(b, "offline.sql") }
	for b.Loop() {
		before := measure(tuned)
		exported := measure(func(db *database) string { return db.export(none) })
		after := measure(tuned)
		b.Logf("the tuned change took %.1f s before and %.1f s after", before, after)
		b.ReportMetric((before+after)/2, "offline-tuned-s")
		b.ReportMetric(exported, "exported-s")
		b.ReportMetric(2*exported/(before+after), "over-tuned")
	}
}
