package mysql

import (
	"context"
	"fmt"
	"slices"

	"github.com/snowkey-go/snowkey/migrate/internal/mysql/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/conn"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/script"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

const rowsOutOfStep = "rows_out_of_step"

// startAgain is the way out of any fault. It loses nothing that the original holds.
const startAgain = `If the original is right, run "snowkey migrate rollback --force" and start again, ` +
	"which keeps every ID."

// Verify compares every row of the two shapes, and changes nothing. If it finds faults, it returns a
// *run.VerifyError as well.
func (m *Migrator) Verify(ctx context.Context) (result *run.Verification, err error) {
	err = m.read(ctx, func(s *session) error {
		if s.Phase != run.Started && s.Phase != run.CutOver {
			return s.wrongPhase("verify")
		}
		s.announce(1, 1, "verify")
		result, err = s.verify(ctx)
		return err
	})
	return result, err
}

// verifyOnce does nothing if this session has verified already.
func (s *session) verifyOnce(ctx context.Context) error {
	if s.verified {
		return nil
	}
	_, err := s.verify(ctx)
	s.verified = err == nil
	return err
}

func (s *session) verify(ctx context.Context) (*run.Verification, error) {
	if err := s.checkFingerprints(ctx); err != nil {
		return nil, err
	}
	result := &run.Verification{Tables: len(s.Plan.Tables)}
	if err := s.checkTriggers(ctx, result); err != nil {
		return nil, err
	}
	// A write commits both shapes together, so in one snapshot they must be equal.
	err := s.conn.InSnapshot(ctx, func() error {
		for i, t := range s.Plan.Tables {
			if err := s.compareTable(ctx, s.script().For(t), result); err != nil {
				return fmt.Errorf("compare %s with its twin: %w", t.Name, err)
			}
			if err := s.checkNilKey(ctx, s.script().For(t), result); err != nil {
				return err
			}
			s.progress.Fraction = float64(i+1) / float64(len(s.Plan.Tables)+1)
			s.opts.Progress(s.progress)
		}
		return s.compareMap(ctx, result)
	})
	switch {
	case err != nil:
		return nil, err
	case len(result.Faults) > 0:
		return result, &run.VerifyError{Faults: result.Faults}
	default:
		return result, nil
	}
}

func (s *session) compareTable(ctx context.Context, t script.Table, result *run.Verification) error {
	var originals, mirrored, twins int64
	if err := s.conn.Scan(ctx, t.Compare(), &originals, &mirrored, &twins); err != nil {
		return err
	}
	result.Rows += originals
	if max(originals, twins) == mirrored {
		return nil
	}
	problem := fmt.Sprintf("has %d rows and its twin %d, of which %d are the same", originals, twins, mirrored)
	examples, err := s.conn.Texts(ctx, t.Unmirrored())
	if len(examples) > 0 {
		problem += "; the row (" + examples[0] + ") is not"
	}
	result.Faults = append(result.Faults, run.Finding{
		Code: rowsOutOfStep, Object: t.Name, Problem: problem, Fix: "TRUNCATE is not mirrored. " + startAgain,
	})
	return err
}

func (s *session) checkNilKey(ctx context.Context, t script.Table, result *run.Verification) error {
	test, found := t.NilKey(t.Original), false
	if test == "" {
		return nil
	}
	err := s.conn.Scan(ctx, "SELECT "+test, &found)
	if found {
		result.Faults = append(result.Faults, run.Finding{
			Code: "late_nil_key", Object: t.Name, Fix: startAgain,
			Problem: "has gained a row whose key is all zeros, and references with no foreign key take that for no row",
		})
	}
	return err
}

func (s *session) compareMap(ctx context.Context, result *run.Verification) error {
	var halves int64
	if err := s.conn.Scan(ctx, s.script().CompareMap(), &halves); err != nil {
		return fmt.Errorf("compare the halves of the map: %w", err)
	}
	if halves != 0 {
		result.Faults = append(result.Faults, run.Finding{
			Code: "map_out_of_step", Object: "the map", Problem: fmt.Sprintf("has %d pairs in only one of its tables", halves),
			Fix: "Give each of the two tables the pairs that it lacks.",
		})
	}
	return nil
}

func (s *session) checkTriggers(ctx context.Context, result *run.Verification) error {
	for side, database := range []string{s.conn.Database, s.conn.BigintDatabase()} {
		programs, err := catalog.Programs(ctx, s.conn, database)
		if err != nil {
			return err
		}
		for _, t := range s.Plan.Tables {
			original, twin := s.script().For(t).TriggerNames()
			wanted := [][]string{original, twin}[side]
			for _, p := range programs {
				if p.Table == t.Name {
					wanted = slices.DeleteFunc(wanted, func(name string) bool { return name == p.Name })
				}
			}
			for _, name := range wanted {
				result.Faults = append(result.Faults, run.Finding{
					Code: "sync_trigger_off", Object: "trigger " + name + " on " + database + "." + t.Name,
					Problem: "is gone", Fix: startAgain,
				})
			}
		}
	}
	return nil
}

// checkFingerprints refuses a table that has changed. Its triggers would not mirror a new column.
func (s *session) checkFingerprints(ctx context.Context) error {
	for _, t := range s.Plan.Tables {
		if err := s.checkFingerprint(ctx, s.conn.Database, t.Name, t.Fingerprint); err != nil {
			return err
		}
		if t.TwinFingerprint == "" {
			continue
		}
		if err := s.checkFingerprint(ctx, s.conn.BigintDatabase(), t.Name, t.TwinFingerprint); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) checkFingerprint(ctx context.Context, database, table, want string) error {
	definition, err := catalog.Define(ctx, s.conn, database, table)
	if conn.HasNumber(err, conn.NoSuchTable, conn.NoSuchDatabase) || err == nil && definition.Fingerprint() != want {
		return fmt.Errorf("%w: %s.%s has been changed or dropped. Undo that. %s",
			run.ErrSchemaChanged, database, table, startAgain)
	}
	return err
}
