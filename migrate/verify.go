package migrate

import (
	"context"
)

// Verification is the result of checking every row and every reference.
type Verification struct {
	Tables int       `json:"tables"`
	Rows   int64     `json:"rows"`
	Faults []Finding `json:"faults"`
}

// Verify checks that every row has the ID of its UUID, that every reference leads to the same row
// in both shapes, and that the triggers are on. It changes nothing, and works from the end of Start
// until Finalize. If it finds faults, it returns the result together with a *VerifyError.
func (m *Migrator) Verify(ctx context.Context) (*Verification, error) {
	v, err := m.backend().Verify(ctx)
	if v == nil {
		return nil, publicError(err)
	}
	return &Verification{Tables: v.Tables, Rows: v.Rows, Faults: publicFindings(v.Faults)}, publicError(err)
}
