package piece

import (
	"context"
	_ "embed"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

//go:embed sql/stamps.sql
var stampsSQL string

const ownView model.ObjectKind = "own view"

// Stamp hashes the parts, and all that depends on them. The hashes are stored, and none of them
// changes when an earlier piece is swapped. The search path must be pg_catalog alone.
func Stamp(ctx context.Context, tx pgx.Tx, p *model.Plan, parts model.Piece) (map[string]string, error) {
	var kinds, relations, names []string
	add := func(kind model.ObjectKind, on model.Name, name string) {
		kinds = append(kinds, string(kind))
		relations = append(relations, on.SQL())
		names = append(names, name)
	}
	for _, part := range parts {
		switch part.Kind {
		case model.TableObject:
			// The migration's own views of the table are nothing that the user could lose.
			add(ownView, part.On.In(model.UUID), "")
			add(ownView, part.On.In(model.Bigint), "")
			for _, c := range p.Table(part.On).Columns {
				add(model.ColumnObject, part.On, c.Name)
			}
		case model.ForeignKeyObject, model.ViewObject, model.PolicyObject:
			add(part.Kind, part.On, part.Name)
		default:
		}
	}
	var stamps map[string]string
	detached := model.QuoteAll(p.DetachedNames())
	err := tx.QueryRow(ctx, stampsSQL, kinds, relations, names, model.OursPattern, detached).Scan(&stamps)
	if err != nil {
		return nil, fmt.Errorf("read the definitions: %w", err)
	}
	return stamps, nil
}

// Changes lists the objects that are new since the stamps were taken and, unless onlyNew, those that differ.
func Changes(now, was map[string]string, onlyNew bool) []string {
	var changes []string
	for object, hash := range now {
		old, known := was[object]
		switch {
		case !known:
			changes = append(changes, object+" is new")
		case old != hash && !onlyNew:
			changes = append(changes, object+" has changed")
		}
	}
	slices.Sort(changes)
	return changes
}
