// Package report turns the benchmarks' rounds into results.json, and that into
// the tables and the chart of docs/performance.md.
package report

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Figures holds a contender's measurements, by name.
type Figures map[string]float64

// Case holds the figures of each contender at one piece of work.
type Case map[string]Figures

// Part is the result of one benchmark. Each has a machine of its own, because
// it can be run alone.
type Part struct {
	Name     string          `json:"name"`
	Date     string          `json:"date"`
	Machine  string          `json:"machine"`
	Versions []string        `json:"versions"`
	Cases    map[string]Case `json:"cases"`
}

// Results holds the latest run of each part.
type Results []Part

// Summarize takes the median of each figure over the rounds. A ratio is taken
// within each round first, so that a slow spell of the machine cancels out.
func Summarize(rounds map[string][]Figures) Case {
	summary := Case{}
	for contender, own := range rounds {
		series := map[string][]float64{}
		for i, round := range own {
			for name, value := range round {
				series[name] = append(series[name], value)
			}
			if contender != Snowkey {
				series[ratio] = append(series[ratio], round[Nanos]/rounds[Snowkey][i][Nanos])
			}
		}
		figures := Figures{}
		for name, values := range series {
			slices.Sort(values)
			figures[name] = significant(values[len(values)/2], 5)
		}
		if ratios := series[ratio]; ratios != nil {
			// The ranks between which the true median lies, with about 95% confidence.
			n := float64(len(ratios))
			margin := max(int(n/2-0.98*math.Sqrt(n)), 1)
			figures[ratioLow], figures[ratioHigh] = significant(ratios[margin-1], 4), significant(ratios[len(ratios)-margin], 4)
		}
		summary[contender] = figures
	}
	return summary
}

func significant(x float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64) // it reads its own output
	return rounded
}

// String lists the part's times and ratios, for the terminal.
func (p Part) String() string {
	var out strings.Builder
	for _, name := range slices.Sorted(maps.Keys(p.Cases)) {
		fmt.Fprintf(&out, "\n%s\n", name)
		for _, contender := range slices.Sorted(maps.Keys(p.Cases[name])) {
			f := p.Cases[name][contender]
			fmt.Fprintf(&out, "  %-20s %10s %9.1f allocs %5.2f cores", contender, duration(f[Nanos]), f[Allocs], f[Cores])
			if contender != Snowkey {
				fmt.Fprintf(&out, "  %.3f times Snowkey's time (%.3f to %.3f)", f[ratio], f[ratioLow], f[ratioHigh])
			}
			out.WriteByte('\n')
		}
	}
	return out.String()
}

// reader looks figures up, and remembers which were missing.
type reader struct {
	results Results
	missing []string
}

func (r *reader) get(name, contender, figure string) float64 {
	for _, part := range r.results {
		if value, ok := part.Cases[name][contender][figure]; ok {
			return value
		}
	}
	r.missing = append(r.missing, fmt.Sprintf("%s of %s at %q", figure, contender, name))
	return 0
}
