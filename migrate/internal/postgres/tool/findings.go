package tool

import (
	"fmt"
	"slices"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// Warnings names the tool of each table, and says how it will fare on the views.
func (ts *Tables) Warnings() []run.Finding {
	var warnings []run.Finding
	for _, t := range ts.tables {
		if obstacle := ts.obstacle(t); obstacle != "" {
			warnings = append(warnings, unserved(t, obstacle))
			continue
		}
		warnings = append(warnings, run.Finding{
			Code:   "migration_tool",
			Object: t.String(),
			Problem: fmt.Sprintf("belongs to %s: through the view schemas, a run with nothing pending is harmless, "+
				"and a pending migration %s", t.tool.name, t.tool.pending),
			Fix: "Hold new migrations back until finalize. " +
				"Run one that cannot wait, and changes no migrating table, with no view schema in its search path.",
		})
	}
	return warnings
}

// Unserved returns the warnings for tools that would have stand-ins if nothing were in the way.
func (ts *Tables) Unserved() []run.Finding {
	var warnings []run.Finding
	for _, t := range ts.tables {
		if obstacle := ts.obstacle(t); obstacle != "" && t.tool.columns != nil {
			warnings = append(warnings, unserved(t, obstacle))
		}
	}
	return warnings
}

func unserved(t table, obstacle string) run.Finding {
	return run.Finding{
		Code:    "migration_tool_on_views",
		Object:  t.String(),
		Problem: "belongs to " + t.tool.name + ", " + obstacle,
		Fix: "Give the tool a connection with no view schema in its search path, " +
			"and hold new migrations back until finalize.",
	}
}

// obstacle says why a table's tool may go wrong through the view schemas, or returns "".
func (ts *Tables) obstacle(t table) string {
	const mayReplay = "which may not find it through the view schemas, and then run every migration again"
	const again = `, and run "snowkey migrate prepare"`
	places := slices.Concat(ts.places(t, model.UUID), ts.places(t, model.Bigint))
	taken := slices.IndexFunc(places, func(place model.Name) bool { return ts.isTaken(t, place) })
	switch {
	case t.tool.columns == nil || len(places) == 0:
		return mayReplay
	case !t.MayName:
		return mayReplay + "; grant this role USAGE on its schema" + again
	case taken >= 0:
		return fmt.Sprintf("which finds %s in its place; if the tool made that by mistake, drop it%s", places[taken], again)
	case t.tool.needsTable && !t.MayCopy:
		return "whose Provider fails to start through the view schemas; " +
			"grant this role SELECT and TRIGGER on the table" + again
	default:
		return ""
	}
}
