package report

import (
	"fmt"
	"strings"
)

const (
	panelWidth, panelHeight = 430, 170
	labelWidth, longestBar  = 140, 205
	barPitch, barHeight     = 24, 16
	margin                  = 20
)

// panel is one bar chart.
type panel struct {
	title, name, figure string
	contenders          []string
	format              func(float64) string
}

// chart draws four panels. It has a background, to be legible on a dark page too.
func (r *reader) chart() string {
	// Sonyflake's layout holds it to a rate that would flatten every other bar.
	generators := []string{Snowkey, Bwmarrin, XID, ULID, UUIDv7}
	rows := number(InsertedRows/1e6) + " million rows"
	panels := []panel{
		{"Time for an ID, 1 goroutine", NextAlone, Nanos, generators, duration},
		{"Time for an ID, 100 goroutines", NextShared, Nanos, generators, duration},
		{
			"PostgreSQL: time to insert " + rows, Inserts, Nanos, keyKinds,
			func(ns float64) string { return duration(ns * InsertedRows) },
		},
		{"PostgreSQL: index size at " + rows, Inserts, IndexMiB, keyKinds, mebibytes},
	}

	var svg strings.Builder
	width, height := 2*panelWidth+margin, 2*panelHeight+2*margin
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d"`+
		` viewBox="0 0 %[1]d %[2]d" role="img"`+
		` font-family="Helvetica, Arial, sans-serif" font-size="13" fill="#1f2328">`+"\n", width, height)
	svg.WriteString("<title>Snowkey beside other kinds of ID</title>\n")
	svg.WriteString(`<rect width="100%" height="100%" rx="6" fill="#fff"/>` + "\n")
	for i, p := range panels {
		fmt.Fprintf(&svg, `<g transform="translate(%d %d)">`+"\n", margin+i%2*panelWidth, margin+i/2*panelHeight)
		r.draw(&svg, p)
		svg.WriteString("</g>\n")
	}
	const caption = "Shorter is better. Each panel has its own scale, from zero."
	fmt.Fprintf(&svg, `<text x="%d" y="%d" fill="#59636e">%s</text>`+"\n</svg>\n", margin, height-margin+4, caption)
	return svg.String()
}

func (r *reader) draw(svg *strings.Builder, p panel) {
	var longest float64
	for _, c := range p.contenders {
		longest = max(longest, r.get(p.name, c, p.figure))
	}
	fmt.Fprintf(svg, `<text y="12" font-size="14" font-weight="bold">%s</text>`+"\n", p.title)
	for i, c := range p.contenders {
		value, top, colour := r.get(p.name, c, p.figure), (i+1)*barPitch+4, "#afb8c1"
		if c == Snowkey {
			colour = "#0969da"
		}
		length, baseline := longestBar*value/longest, top+barHeight-3
		fmt.Fprintf(svg, `<text x="%d" y="%d" text-anchor="end">%s</text>`, labelWidth-8, baseline, c)
		fmt.Fprintf(svg, `<rect x="%d" y="%d" width="%.0f" height="%d" fill="%s"/>`,
			labelWidth, top, length, barHeight, colour)
		fmt.Fprintf(svg, `<text x="%.0f" y="%d">%s</text>`+"\n", labelWidth+length+6, baseline, p.format(value))
	}
}
