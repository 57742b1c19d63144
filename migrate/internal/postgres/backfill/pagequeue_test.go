package backfill

import "testing"

func TestPageQueueResumesFromTheFirstUnfilledRange(t *testing.T) {
	q := newPageQueue(10, 35)
	take := func(first, end int64) {
		t.Helper()
		if a, b, ok := q.take(10); !ok || a != first || b != end {
			t.Fatalf("took %d to %d (%v), want %d to %d", a, b, ok, first, end)
		}
	}
	progress := func(want [3]int64) {
		t.Helper()
		if page, rows, left := q.progress(); [3]int64{page, rows, left} != want {
			t.Fatalf("page, rows and rows left are %d, %d and %d, want %v", page, rows, left, want)
		}
	}
	take(10, 20)
	take(20, 30)
	q.finish(20, 30, 100)
	progress([3]int64{10, 100, 150})
	take(30, 35)
	q.finish(10, 20, 100)
	progress([3]int64{30, 200, 50})
	q.finish(30, 35, 7)
	progress([3]int64{35, 207, 0})
	if _, _, ok := q.take(10); ok {
		t.Error("took pages past the end")
	}
	q = newPageQueue(0, 100)
	q.close()
	if _, _, ok := q.take(10); ok {
		t.Error("took pages from a closed queue")
	}
}
