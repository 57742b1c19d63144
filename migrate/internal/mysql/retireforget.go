package mysql

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/mysql/model"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/state"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/survey"
)

// forgetTask drops the map's pairs, or those of the tables that the options choose.
func (s *session) forgetTask(tables []migrated) (task, error) {
	w := s.script()
	if len(s.opts.Choices.Tables)+len(s.opts.Choices.Skip) == 0 {
		return task{"forget the pairs", func(ctx context.Context) error {
			return s.runEach(ctx, "TRUNCATE TABLE "+w.ByID(), "TRUNCATE TABLE "+w.ByUUID(), state.NewMapSQL)
		}}, nil
	}
	var names []string
	for _, t := range tables {
		names = append(names, t.Name)
	}
	chosen, err := survey.Choose(s.opts.Choices, names)
	if err != nil {
		return task{}, err
	}
	// A pair that the key of another table has too must stay.
	inChosen, inOthers := []string{"FALSE"}, []string{"FALSE"}
	for _, t := range model.Filter(tables, func(t migrated) bool { return t.key != "" }) {
		has := fmt.Sprintf("EXISTS (SELECT 1 FROM %s o WHERE o.%s = i.id)", model.Ident(t.Name), model.Ident(t.key))
		if slices.Contains(chosen, t.Name) {
			inChosen = append(inChosen, has)
		} else {
			inOthers = append(inOthers, has)
		}
	}
	goes := "(" + strings.Join(inChosen, " OR ") + ") AND NOT (" + strings.Join(inOthers, " OR ") + ")"
	return task{"forget the pairs of " + strings.Join(chosen, ", "), func(ctx context.Context) error {
		return s.forgetPairs(ctx, goes)
	}}, nil
}

// forgetPairs finds the pairs with a plain read. A DELETE that looked at the tables would lock their rows.
func (s *session) forgetPairs(ctx context.Context, goes string) error {
	const batch = 2000
	w := s.script()
	for after := "0"; ; {
		ids, err := s.conn.Texts(ctx,
			fmt.Sprintf("SELECT i.id FROM %s i WHERE i.id > %s AND %s ORDER BY i.id LIMIT %d", w.ByID(), after, goes, batch))
		if err != nil {
			return err
		}
		if len(ids) == 0 {
			return s.conn.RunOnRows(ctx, state.NewMapSQL)
		}
		err = s.conn.RunOnRows(ctx, fmt.Sprintf("DELETE i, u FROM %s i LEFT JOIN %s u ON u.uuid = i.uuid WHERE i.id IN (%s)",
			w.ByID(), w.ByUUID(), strings.Join(ids, ",")))
		if err != nil {
			return err
		}
		after = ids[len(ids)-1]
	}
}
