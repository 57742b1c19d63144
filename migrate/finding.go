package migrate

import "github.com/snowkey-go/snowkey/migrate/internal/run"

// Finding is a problem with one object.
type Finding struct {
	// Code names the kind of problem, such as "unclear_reference". It stays the same in later
	// releases, whereas the sentences may be reworded. docs/migration-findings.md lists the codes.
	Code    string `json:"code"`
	Object  string `json:"object"`
	Problem string `json:"problem"`
	Fix     string `json:"fix"`
	// Flags lists command-line flags, quoted for a shell, any one of which settles it.
	Flags []string `json:"flags,omitempty"`
}

// String returns the finding as a sentence or two.
func (f Finding) String() string { return run.Finding(f).String() }

// publicFindings never returns nil, so that JSON shows an empty list.
func publicFindings(findings []run.Finding) []Finding {
	public := make([]Finding, len(findings))
	for i, f := range findings {
		public[i] = Finding(f)
	}
	return public
}

func internalFindings(findings []Finding) []run.Finding {
	internal := make([]run.Finding, len(findings))
	for i, f := range findings {
		internal[i] = run.Finding(f)
	}
	return internal
}
