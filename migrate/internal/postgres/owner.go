package postgres

import (
	"context"
	_ "embed"
	"fmt"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/script"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/state"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

//go:embed owner.sql
var ownerSQL string

// noOwnerWarning is for a plan whose objects must stay with the connected role.
var noOwnerWarning = run.Finding{
	Code:   "connected_role_owns",
	Object: "the connected role",
	Problem: "will own the map, the triggers and snowkey.next_id(), " +
		"since no owner of a table has all the rights that they need",
	Fix: "Keep this role and its memberships, or first give the tables and their views one owner.",
}

// findOwner sets the role that is to own what the migration makes, and reports whether there is one.
func (s *session) findOwner(ctx context.Context, plan *model.Plan) (found bool, err error) {
	var relations []model.Name
	for _, t := range plan.Tables {
		relations = append(relations, t.Name)
	}
	for _, v := range plan.Views {
		relations = append(relations, v.On)
	}
	err = s.conn.QueryRow(ctx, ownerSQL, model.QuoteAll(relations), script.UsedSchemas(plan)).Scan(&found, &plan.Owner)
	if err != nil {
		return false, fmt.Errorf("find the tables' owner: %w", err)
	}
	return found, nil
}

// takeOver readies a migration under way for this command's changes. An earlier release may have left
// its objects with the connected role, and does not know the steps of this one.
func (s *session) takeOver(ctx context.Context) error {
	if err := s.fitPlanToSchema(ctx); err != nil {
		return err
	}
	if _, err := s.findOwner(ctx, s.Plan); err != nil {
		return err
	}
	handOver, err := script.HandOver(s.Plan)
	if err != nil {
		return err
	}
	return s.conn.RetryOnLockTimeout(ctx, func() error {
		return s.conn.Run(ctx, append([]string{s.conn.ShortTimeoutSQL(), state.FormatSQL}, handOver...)...)
	})
}
