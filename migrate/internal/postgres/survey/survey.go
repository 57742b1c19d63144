// Package survey reads a database and decides what a migration must do to it, or why it cannot.
package survey

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

// Result is a plan with what the user should know about it.
type Result struct {
	Plan       *model.Plan
	Blockers   []model.Finding
	Warnings   []model.Finding
	Evidence   []Evidence
	ExtraBytes int64
	// BeforeEpoch counts the rows older than the epoch, and Earliest is the oldest believable time.
	BeforeEpoch int64
	Earliest    time.Time
}

// Evidence is what a sample of a column with no foreign key showed.
type Evidence struct {
	Column    string
	Sampled   int
	Migrating int
	Staying   int
	Tables    []string
	Outcome   string
}

type survey struct {
	Result
	tx      pgx.Tx
	tables  []*table
	choices choices
	ours    []model.Name
	later   bool // the plan was made by an earlier command
	// functions holds the signatures of functions that PostgreSQL knows to depend on a migrating column.
	functions []string
}

// Run surveys the database inside tx, which the caller must roll back and whose search path must
// be pg_catalog alone. Ours lists the views that an earlier step published.
func Run(ctx context.Context, tx pgx.Tx, c model.Choices, bits model.Bits, ours []model.Name) (*Result, error) {
	s := &survey{tx: tx, ours: ours}
	s.Plan = &model.Plan{Choices: c, Bits: bits}
	var err error
	if s.tables, err = readTables(ctx, tx); err != nil {
		return nil, err
	}
	if s.choices, err = resolve(c, s.tables); err != nil {
		return nil, err
	}
	for _, pass := range []func(context.Context) error{
		s.findKeys, s.findReferences, s.followForeignKeys, s.collect, s.settle,
		s.checkValues, s.checkTables, s.checkReplication, s.readDependents, s.warnOfRowLocks,
		s.checkFunctions, s.checkNames, s.checkLayout, s.rehearse, s.measure,
	} {
		if err := pass(ctx); err != nil {
			return nil, err
		}
	}
	return &s.Result, nil
}

func (s *survey) block(object, problem, fix string, flags ...string) {
	s.Blockers = append(s.Blockers, model.Finding{Object: object, Problem: problem, Fix: fix, Flags: flags})
}

func (s *survey) warn(object, problem, fix string, flags ...string) {
	s.Warnings = append(s.Warnings, model.Finding{Object: object, Problem: problem, Fix: fix, Flags: flags})
}

// columns returns the columns that match, in every table but partitions, whose parents stand for them.
func (s *survey) columns(match func(*column) bool) []*column {
	var found []*column
	for _, t := range s.tables {
		for _, c := range t.Columns {
			if (!t.Partition || len(c.parents) > 0) && match(c) {
				found = append(found, c)
			}
		}
	}
	return found
}

func (s *survey) table(name model.Name) *table {
	for _, t := range s.tables {
		if t.Name == name {
			return t
		}
	}
	return nil
}

// texts runs a query that gives one column of text.
func (s *survey) texts(ctx context.Context, sql string, args ...any) ([]string, error) {
	rows, _ := s.tx.Query(ctx, sql, args...) // CollectRows reports the error
	return pgx.CollectRows(rows, pgx.RowTo[string])
}

// try runs sql and returns PostgreSQL's objection to it, if any, leaving the transaction usable.
func (s *survey) try(ctx context.Context, sql string) (objection string, err error) {
	_, err = s.tx.Exec(ctx, "SAVEPOINT try; "+sql+"; RELEASE try")
	pgErr, ok := errors.AsType[*pgconn.PgError](err)
	// Only these classes judge the statement: not supported, bad data, and bad syntax, types or rights.
	if !ok || pgErr.Code[:2] != "0A" && pgErr.Code[:2] != "22" && pgErr.Code[:2] != "42" {
		return "", err
	}
	if _, err := s.tx.Exec(ctx, "ROLLBACK TO try; RELEASE try"); err != nil {
		return "", fmt.Errorf("undo a rehearsal: %w", err)
	}
	return pgErr.Message, nil
}
