package migrate_test

import "testing"

// BenchmarkExport times an exported file beside the tuned offline change, which runs on both sides of it.
func BenchmarkExport(b *testing.B) {
	tuned := func() float64 {
		db := store(b, *benchRows)
		return seconds(func() { db.exec(file(b, "offline.sql")) })
	}
	for b.Loop() {
		before := tuned()
		db := store(b, *benchRows)
		sql := db.export(none)
		exported := seconds(func() { db.exec(sql) })
		after := tuned()
		b.Logf("the tuned change took %.1f s before and %.1f s after", before, after)
		b.ReportMetric((before+after)/2, "offline-tuned-s")
		b.ReportMetric(exported, "exported-s")
		b.ReportMetric(2*exported/(before+after), "over-tuned")
	}
}
