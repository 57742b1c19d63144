package postgres

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/conn"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/script"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/tool"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// findTools reads the tables of migration tools, as they are now.
func (s *session) findTools(ctx context.Context, plan *model.Plan) (found *tool.Tables, err error) {
	err = s.conn.Inspect(ctx, func(tx pgx.Tx) error {
		names, columns := tool.Clues()
		candidates, err := catalog.ToolTables(ctx, tx, names, columns)
		if err != nil {
			return err
		}
		standIns, err := catalog.StandIns(ctx, tx)
		found = tool.Find(plan, candidates, standIns)
		return err
	})
	return found, err
}

// toolWarnings returns what a plan says of migration tools.
func (s *session) toolWarnings(ctx context.Context, plan *model.Plan) ([]run.Finding, error) {
	if !s.needsSurvey() && !s.hasViews() {
		return nil, nil
	}
	tools, err := s.findTools(ctx, plan)
	if err != nil {
		return nil, err
	}
	return tools.Warnings(), nil
}

// hasViews reports whether the migration is in a phase in which applications rely on its views.
func (s *session) hasViews() bool {
	uuidPath, _ := s.searchPaths()
	return uuidPath != ""
}

// withStandIns adds to a step that makes or drops view schemas the same for their stand-ins. Those must
// come and go in the same commit, or a tool that ran in between would find no versions.
func (s *session) withStandIns(ctx context.Context, plan *model.Plan, step script.Step) (script.Step, error) {
	var sql []string
	var err error
	switch step.Name {
	case script.StepPrepare:
		sql, err = s.makeStandInsSQL(ctx, plan, model.UUID)
	case script.StepPublish:
		sql, err = s.makeStandInsSQL(ctx, plan, model.Bigint)
	case script.StepTidy:
		sql, err = s.dropStandInsSQL(ctx, plan)
	}
	step.SQL = slices.Concat(step.SQL, sql)
	return step, err
}

func (s *session) makeStandInsSQL(ctx context.Context, plan *model.Plan, shape model.Shape) ([]string, error) {
	tools, err := s.findTools(ctx, plan)
	if err != nil {
		return nil, err
	}
	if shape == model.UUID {
		s.warnOfUnserved(tools)
	}
	return script.MakeStandIns(plan, tools.Missing(shape))
}

func (s *session) dropStandInsSQL(ctx context.Context, plan *model.Plan) (sql []string, err error) {
	err = s.conn.Inspect(ctx, func(tx pgx.Tx) error {
		standIns, err := catalog.StandIns(ctx, tx)
		if err != nil {
			return err
		}
		sql, err = script.DropStandIns(plan, standIns)
		return err
	})
	return sql, err
}

func (s *session) warnOfUnserved(tools *tool.Tables) {
	for _, f := range tools.Unserved() {
		s.warn(f.Object + " " + f.Problem)
	}
}

// completeStandIns makes those that the published view schemas lack. An earlier release made none.
func (s *session) completeStandIns(ctx context.Context) error {
	if !s.hasViews() {
		return nil
	}
	tools, err := s.findTools(ctx, s.Plan)
	if err != nil {
		return err
	}
	s.warnOfUnserved(tools)
	missing := tools.Missing(model.UUID)
	if s.Done(script.StepPublish) {
		missing = append(missing, tools.Missing(model.Bigint)...)
	}
	schemas, err := s.readViewSchemas(ctx)
	if err != nil {
		return err
	}
	// The user may have dropped a view schema.
	missing = model.Filter(missing, func(standIn model.StandIn) bool {
		return slices.ContainsFunc(schemas, func(c *catalog.SchemaContents) bool { return c.Schema == standIn.Schema })
	})
	if len(missing) == 0 {
		return nil
	}
	if err := s.takeOver(ctx); err != nil {
		return err
	}
	sql, err := script.MakeStandIns(s.Plan, missing)
	if err != nil {
		return err
	}
	if err := s.conn.RunLocked(ctx, conn.Locked{SQL: sql}); err != nil {
		return s.stepError(script.Step{Title: "show the migration tool's table in the view schemas"}, err)
	}
	return nil
}
