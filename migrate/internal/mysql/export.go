package mysql

import (
	"context"

	"github.com/snowkey-go/snowkey/migrate/internal/mysql/script"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/state"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/survey"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// Export returns the change as one file of SQL, and changes nothing.
func (m *Migrator) Export(ctx context.Context) (sql string, err error) {
	err = m.read(ctx, func(s *session) error {
		sql, err = s.export(ctx)
		return err
	})
	return sql, err
}

func (s *session) export(ctx context.Context) (string, error) {
	if s.needsSurvey() {
		// With no decisions of its own, an export after a rollback is that of the attempt.
		if s.Phase == run.RolledBack && !run.AddsTo(s.opts.Choices, run.Choices{}) {
			s.opts.Choices = s.Plan.Choices
		}
		found, err := s.survey(ctx, survey.Export)
		if err != nil {
			return "", err
		}
		if len(found.Blockers) > 0 {
			return "", &run.BlockedError{Blockers: found.Blockers}
		}
		s.Plan = found.Plan
	} else if err := s.checkSameChoices(); err != nil {
		return "", err
	}
	// These describe one database, and would make each export differ from the last.
	for _, t := range s.Plan.Tables {
		t.Rows, t.Fingerprint, t.TwinFingerprint = 0, "", ""
	}
	w := &script.Writer{Plan: s.Plan, MariaDB: s.conn.MariaDB, Retired: s.Finished[state.Retired]}
	return w.Export()
}
