package backfill

import (
	"slices"
	"sync"
)

// pageQueue hands a table's pages out to fillers, so that none waits for another.
type pageQueue struct {
	mu        sync.Mutex
	next, end int64
	open      []int64 // the first pages of the ranges being filled, in order
	closed    bool
	// These give the estimate of the rows that are left.
	totalPages, filledPages, filledRows int64
}

func newPageQueue(first, end int64) *pageQueue {
	return &pageQueue{next: first, end: end, totalPages: end - first}
}

// take returns the next range of at most n pages.
func (q *pageQueue) take(n int64) (first, end int64, ok bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.closed || q.next >= q.end {
		return 0, 0, false
	}
	first, q.next = q.next, min(q.next+n, q.end)
	q.open = append(q.open, first)
	return first, q.next, true
}

// finish records that a range is filled.
func (q *pageQueue) finish(first, end, rows int64) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.open = slices.DeleteFunc(q.open, func(page int64) bool { return page == first })
	q.filledPages += end - first
	q.filledRows += rows
}

// close hands no more pages out.
func (q *pageQueue) close() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closed = true
}

// progress returns the page from which a later run can carry on, the rows filled, and an estimate of those left.
func (q *pageQueue) progress() (page, rows, rowsLeft int64) {
	q.mu.Lock()
	defer q.mu.Unlock()
	page = q.next
	if len(q.open) > 0 {
		page = q.open[0]
	}
	if q.filledPages > 0 {
		rowsPerPage := float64(q.filledRows) / float64(q.filledPages)
		rowsLeft = int64(rowsPerPage * float64(q.totalPages-q.filledPages))
	}
	return page, q.filledRows, rowsLeft
}
