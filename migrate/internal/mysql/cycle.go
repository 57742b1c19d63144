package mysql

import (
	"context"

	"github.com/snowkey-go/snowkey/migrate/internal/mysql/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/conn"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/script"
)

// closeCycle adds the foreign keys that the copy could not have. Until now the twins have missed their cascades.
func (s *session) closeCycle(ctx context.Context, group []script.Table) error {
	present, err := s.twinKeys(ctx)
	if err != nil {
		return err
	}
	for _, t := range group {
		err := s.runEach(ctx, t.AddInterimKeys(present, true)...)
		if conn.HasNumber(err, conn.CascadeIntoCheck, conn.CascadeIntoExpression, conn.CannotAddForeignKey) {
			err = s.runEach(ctx, t.AddInterimKeys(present, false)...)
		}
		if err != nil {
			return err
		}
	}
	if err := s.job(ctx).Repair(ctx, group...); err != nil {
		return err
	}
	for _, t := range group {
		if err := s.runEach(ctx, t.AddLastKeys(present)...); err != nil {
			return err
		}
	}
	return nil
}

// twinKeys returns the names of the twins' foreign keys, which are unique within their database.
func (s *session) twinKeys(ctx context.Context) ([]string, error) {
	twins, err := catalog.Describe(ctx, s.conn, s.conn.BigintDatabase())
	var names []string
	for _, twin := range twins {
		for _, key := range twin.ForeignKeys {
			names = append(names, key.Name)
		}
	}
	return names, err
}
