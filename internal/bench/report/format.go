package report

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
)

// number writes three significant digits.
func number(x float64) string { return humanize.Commaf(significant(x, 3)) }

func duration(nanos float64) string {
	value := significant(nanos, 3)
	for _, unit := range []string{" ns", " µs", " ms"} {
		if value < 1000 {
			return number(value) + unit
		}
		value /= 1000
	}
	return number(value) + " s"
}

func mebibytes(x float64) string { return number(x) + " MiB" }
func percent(x float64) string   { return fmt.Sprintf("%.1f%%", 100*x) }
func change(x float64) string    { return fmt.Sprintf("%+.1f%%", 100*x) }
func decimal(x float64) string   { return fmt.Sprintf("%.2f", x) }
func times(x float64) string     { return number(x) + "×" }

// table is a Markdown table.
type table struct{ strings.Builder }

func newTable(heads ...string) *table {
	t := new(table)
	t.row(heads...)
	t.WriteString(strings.Repeat("|---", len(heads)) + "|\n")
	return t
}

func (t *table) row(cells ...string) { t.WriteString("| " + strings.Join(cells, " | ") + " |\n") }
