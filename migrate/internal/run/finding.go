package run

import "strings"

// Finding is a problem with one object.
type Finding struct {
	// Code names the kind of problem, and never changes. docs/migration-findings.md lists the codes.
	Code    string
	Object  string
	Problem string
	Fix     string
	// Flags lists command-line flags, quoted for a shell, any one of which settles it.
	Flags []string
}

// String returns the finding as a sentence or two.
func (f Finding) String() string {
	text := f.Object + " " + f.Problem + ". " + f.Fix
	if len(f.Flags) > 0 {
		text += " Flag: " + strings.Join(f.Flags, " or ")
	}
	return text
}

// List returns findings as a list that can follow a colon in an error.
func List(findings []Finding) string {
	var text strings.Builder
	for _, f := range findings {
		text.WriteString("\n  - " + f.String())
	}
	return text.String()
}
