package script

import (
	"maps"
	"slices"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

// HandOver returns the statements that give the plan's Owner what the connected role has made, if
// those are two roles.
func HandOver(p *model.Plan) ([]string, error) {
	w := &writer{plan: p}
	w.handOver()
	return w.Result()
}

func (w *writer) handOver() {
	if w.plan.Owner == "" {
		return
	}
	w.handOverTo(sqltext.Literal(w.plan.Owner), w.plan.OwnSchemas, UsedSchemas(w.plan))
}

// handOverTo takes an expression for the owner's name.
func (w *writer) handOverTo(ownerSQL string, ownSchemas, usedSchemas []string) {
	w.Try(sqltext.RenderBlock(templates, "hand_over", struct {
		OwnerSQL                string
		OwnSchemas, UsedSchemas []string
	}{ownerSQL, ownSchemas, usedSchemas}))
}

// UsedSchemas returns the schemas in which the migration makes objects of its own.
func UsedSchemas(p *model.Plan) []string {
	return append(slices.Sorted(maps.Keys(ViewSchemas(p))), "snowkey")
}
