package size

import "math"

// The layout of a page of rows.
const (
	pageHeaderBytes = 24
	rowHeaderBytes  = 23 // A row with a NULL also has a bit for each column.
	pointerBytes    = 4  // A page has one for each of its rows or index entries.
	maxAlign        = 8
	// A value of up to this width needs no padding, if its type has no fixed length.
	shortValueBytes = 127
)

// stripes is how many of every 16 rows of a page package backfill updates at each of its visits.
var stripes = []int{3, 3, 3, 2, 2, 1, 1, 1}

// VariableAlign returns the alignment of a value whose type has no fixed length.
func VariableAlign(width int) int {
	if width <= shortValueBytes {
		return 1
	}
	return 4
}

// valuesBytes returns the average bytes of a row's or an index entry's values, with their padding.
func valuesBytes(columns []Column) float64 {
	var average float64
	offset := 0
	for _, c := range columns {
		if c.NullShare == 1 {
			continue
		}
		end := alignUp(offset, c.Align) + c.Width
		average += float64(end-offset) * (1 - c.NullShare)
		offset = end
	}
	return average + float64(alignUp(offset, maxAlign)-offset)
}

// rowBytes returns what an average row takes of its page.
func rowBytes(columns []Column) float64 {
	var shareWithNulls float64
	for _, c := range columns {
		shareWithNulls = max(shareWithNulls, c.NullShare)
	}
	plain := float64(alignUp(rowHeaderBytes, maxAlign))
	withNulls := float64(alignUp(rowHeaderBytes+(len(columns)+7)/8, maxAlign))
	header := plain + shareWithNulls*(withNulls-plain)
	return pointerBytes + header + valuesBytes(columns)
}

// RowsPerPage returns how many rows with these columns are put on a page of the table.
func (t *Table) RowsPerPage(columns []Column) float64 {
	return max(math.Floor((pageBytes*t.Fill-pageHeaderBytes)/rowBytes(columns)), 1)
}

// packedHeap returns the bytes of the table's rows if they were written afresh with these columns.
func (t *Table) packedHeap(columns []Column) int64 {
	return wholePages(t.Rows / t.RowsPerPage(columns))
}

// movedShare returns the share of the rows that the backfill moves to new pages, as it widens them
// to these columns. It follows an average page through the stripes.
func (t *Table) movedShare(widened []Column) float64 {
	pages := float64(t.HeapBytes / pageBytes)
	if t.Rows == 0 || pages == 0 {
		return 0
	}
	rows := max(int(math.Round(t.Rows/pages)), 1)
	oldRow, newRow := rowBytes(t.Columns), rowBytes(widened)
	room := max(pageBytes-pageHeaderBytes-float64(rows)*oldRow, 0)
	var moved float64
	first := 0
	for _, width := range stripes {
		updated := float64(rowsInStripe(rows, first, width))
		stayed := min(updated, math.Floor(room/newRow))
		moved += updated - stayed
		// The old rows make room only for the next stripe, and their pointers stay.
		room += updated*(oldRow-pointerBytes) - stayed*newRow
		first += width
	}
	return moved / float64(rows)
}

// rowsInStripe counts the rows of a page, which are numbered from 1, that fall in a stripe.
func rowsInStripe(rows, first, width int) (count int) {
	for number := 1; number <= rows; number++ {
		if place := number % 16; place >= first && place < first+width {
			count++
		}
	}
	return count
}
