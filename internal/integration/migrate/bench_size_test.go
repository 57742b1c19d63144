package migrate_test

import "testing"

// BenchmarkSize reports the plan's estimate and the real size in each state, in megabytes.
func BenchmarkSize(b *testing.B) {
	for b.Loop() {
		// The second database adds the one state that the first cannot reach.
		for _, forgetFirst := range []bool{true, false} {
			for _, pair := range store(b, *benchRows).sizeInEachState(forgetFirst) {
				if forgetFirst || pair.name == "retired-rewrite" {
					b.ReportMetric(float64(pair.estimated)/1e6, pair.name+"-estimated-MB")
					b.ReportMetric(float64(pair.real)/1e6, pair.name+"-real-MB")
				}
			}
		}
		born := newDatabase(b, bornBigint(b, *benchRows))
		born.exec("VACUUM")
		b.ReportMetric(float64(born.realSize().Total)/1e6, "born-bigint-MB")
	}
}
