package script

import (
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

// standIn is what the templates need of a stand-in.
type standIn struct {
	model.StandIn
	Function model.Name
	// Mark is its own trigger. RowTrigger and TruncateTrigger are on the original, if it is a copy.
	Mark, RowTrigger, TruncateTrigger string
}

func newStandIn(s model.StandIn) standIn {
	// The suffixes keep the two shapes apart even where a long name is cut.
	shape := "_" + s.Schema[strings.LastIndex(s.Schema, "_")+1:]
	onOriginal := model.LastTrigger + "_" + strings.TrimSuffix(s.Schema, shape)
	return standIn{
		StandIn:         s,
		Function:        s.Sibling(sqltext.Suffixed(model.StandInPrefix+s.Rel, "")),
		Mark:            model.StandInTrigger,
		RowTrigger:      sqltext.Suffixed(onOriginal, shape+"_rows"),
		TruncateTrigger: sqltext.Suffixed(onOriginal, shape+"_truncate"),
	}
}

// MakeStandIns returns the statements that make stand-ins in view schemas that exist.
func MakeStandIns(p *model.Plan, standIns []model.StandIn) ([]string, error) {
	w := &writer{plan: p}
	for _, s := range standIns {
		w.makeStandIn(newStandIn(s))
	}
	return w.Result()
}

func (w *writer) makeStandIn(s standIn) {
	if s.ReplacesView {
		w.dropViews(s.Name)
	}
	function := s.Function.SQL() + "()"
	body, err := sqltext.Render(templates, "stand_in_function", s)
	w.Try("CREATE OR REPLACE FUNCTION "+function+" RETURNS trigger LANGUAGE plpgsql "+
		"SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS "+sqltext.Dollar("\n"+body+"\n"), err)
	w.Add("REVOKE ALL ON FUNCTION " + function + " FROM PUBLIC")
	w.Try(sqltext.Render(templates, "stand_in", s))
	w.comment(s.kind()+" "+s.SQL(), "Shows "+s.Original.String()+" to its migration tool. Made by snowkey migrate.")
	w.revokeDefaults(s.Name)
	if w.plan.Owner != "" {
		w.Add("ALTER TABLE " + s.SQL() + " OWNER TO " + ident(w.plan.Owner))
		w.Add("ALTER FUNCTION " + function + " OWNER TO " + ident(w.plan.Owner))
	}
	// Writers keep their rights, so that they get the trigger's explanation and not a bare refusal.
	grants := onlyPrivileges(s.Grants, "SELECT", "INSERT", "UPDATE", "DELETE")
	w.grant(s.Name, model.Filter(grants, func(g model.Grant) bool {
		return g.Column == "" || slices.Contains(s.Columns, g.Column)
	}))
}

func (s standIn) kind() string {
	if s.Copy {
		return "TABLE"
	}
	return "VIEW"
}

// DropStandIns returns the statements that drop each of the plan's own schemas in which only stand-ins are left.
func DropStandIns(p *model.Plan, standIns []model.StandIn) ([]string, error) {
	w := &writer{plan: p}
	for _, schema := range p.OwnSchemas {
		var drops []string
		for _, s := range model.Filter(standIns, func(s model.StandIn) bool { return s.Schema == schema }) {
			s := newStandIn(s)
			// The function takes the triggers on the original with it.
			drops = append(drops, "DROP "+s.kind()+" "+s.SQL(), "DROP FUNCTION IF EXISTS "+s.Function.SQL()+"() CASCADE")
		}
		if len(drops) > 0 {
			w.Try(sqltext.RenderBlock(templates, "drop_stand_ins", struct {
				Schema string
				Drops  []string
			}{schema, drops}))
		}
	}
	return w.Result()
}
