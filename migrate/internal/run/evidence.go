package run

// Evidence is what a sample of a column with no foreign key showed.
type Evidence struct {
	Column    string
	Sampled   int
	Migrating int
	Staying   int
	Tables    []string
	Outcome   string
}

// The outcomes of a sample.
const (
	Migrates = "migrates"
	Stays    = "stays"
	Unclear  = "unclear"
)

// Judge returns the outcome that the counts call for.
func (e Evidence) Judge() string {
	switch {
	case e.Migrating == 0:
		return Stays
	case e.Migrating*10 >= e.Sampled*9 && e.Staying == 0:
		return Migrates
	default:
		return Unclear
	}
}
