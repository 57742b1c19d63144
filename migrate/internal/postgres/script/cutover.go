package script

import (
	"slices"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

// Cutover returns the steps that put the bigint columns under the original names, a piece at a time.
// The parts have the shapes now.
func Cutover(p *model.Plan, pieces []model.Piece, now model.Shapes) ([]Step, error) {
	s := steps{plan: p}
	swap := newSwap(p, model.Bigint, now)
	for i, piece := range pieces {
		s.swapPiece(swap, piece, len(pieces) == 1)
		if i == len(pieces)-1 {
			s.add(Step{Name: StepRecord, Title: "record the schema", Kind: Record})
		}
		s.refreshViews(p.Only(piece).Views, "")
	}
	s.validateForeignKeys("")
	return s.result()
}

// refreshViews fills materialised views again, once their swap has freed its locks.
func (s *steps) refreshViews(views []*model.View, prefix string) {
	for _, v := range views {
		if !v.Materialized || !v.Populated {
			continue
		}
		s.add(Step{
			Name:  prefix + "refresh " + v.On.SQL(),
			Title: "refresh " + v.On.String(),
			Kind:  Slow,
			// The view's query runs as its owner, to whom policies may apply as they did before.
			SQL: []string{"SET LOCAL row_security = on", "REFRESH " + viewKind(v), "ANALYZE " + v.On.SQL()},
			Advice: "the view is swapped and empty; correct what makes it fail, or drop it with CASCADE, " +
				"and run the command again",
		})
	}
}

// validateForeignKeys adds the slow work that a swap leaves on each table.
func (s *steps) validateForeignKeys(prefix string) {
	for _, t := range s.plan.Tables {
		step := slowStep(prefix+"keys", "validate the foreign keys of", t)
		for _, k := range s.plan.ForeignKeys {
			if k.On == t.Name && k.Valid {
				step.SQL = append(step.SQL, alter(k.On, "VALIDATE CONSTRAINT %s", k.Name))
			}
		}
		if slices.ContainsFunc(s.plan.Statistics, func(x *model.Statistic) bool { return x.On == t.Name }) {
			step.SQL = append(step.SQL, "ANALYZE "+t.SQL())
		}
		if len(step.SQL) > 0 {
			s.add(step)
		}
	}
}
