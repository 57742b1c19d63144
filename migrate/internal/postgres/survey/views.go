package survey

import (
	"context"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

var (
	refreshPause = kind{"refresh_pause", "Cut over when that pause does no harm."}
	readOnlyView = kind{"read_only_views", "Have applications write to the tables meanwhile."}
	insteadOf    = kind{
		"instead_of_trigger",
		"Have applications write to the tables meanwhile, or let only the one whose shape the tables have write.",
	}
)

// otherApplication is whichever reads the user's views in the shape that the tables lack.
const otherApplication = "the new application before the cutover, and for the old one after it"

// checkViews tells what the user's views cannot do while both shapes exist.
func (s *survey) checkViews(context.Context) error {
	for _, v := range s.Plan.Views {
		object := v.IDAs(model.ViewObject).String()
		if v.Materialized && v.Populated {
			s.warn(refreshPause, "materialised "+object,
				"cannot be read from the cutover until its refresh, which follows at once")
		}
		if triggers := insteadOfTriggers(v); len(triggers) > 0 {
			s.warn(insteadOf, object,
				"is written through the INSTEAD OF trigger "+strings.Join(triggers, ", ")+
					", but is read-only for "+otherApplication)
		}
	}
	if len(s.Plan.Views) > 0 {
		s.warn(readOnlyView, "each view that follows the keys", "is read-only for "+otherApplication)
	}
	return nil
}

func insteadOfTriggers(v *model.View) []string {
	var names []string
	for _, part := range v.Parts {
		head, _, isInstead := sqltext.Cut(part, "INSTEAD")
		if name, isTrigger := strings.CutPrefix(head, "CREATE TRIGGER "); isTrigger && isInstead {
			names = append(names, strings.TrimSpace(name))
		}
	}
	return names
}
