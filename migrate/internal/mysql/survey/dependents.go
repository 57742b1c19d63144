package survey

import (
	"context"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/mysql/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/conn"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/model"
)

var (
	userTrigger    = kind{"user_trigger", "Drop it, and create it again after finalize."}
	viewOnTable    = kind{"view_on_table", "Drop it, and create it again after finalize."}
	programOnTable = kind{"function_unclear", "Drop it until finalize. Or accept it, if it needs no change " +
		"and writes to no migrating table between the cutover and finalize."}
	routinesStay     = kind{"routines_stay", "Have the new application write the database's name before theirs."}
	outsideReference = kind{"outside_reference", "Drop that foreign key. Convert its column through the map afterwards."}
)

// checkDependents refuses what would go on using the originals, or be dropped with them.
func (s *survey) checkDependents(ctx context.Context) error {
	programs, err := catalog.Programs(ctx, s.conn, s.conn.Database)
	if err != nil {
		return err
	}
	var routines []string
	for _, p := range programs {
		if p.Kind == "trigger" && strings.HasPrefix(p.Name, "snowkey_") {
			continue
		}
		s.checkProgram(p)
		if p.Kind == "function" || p.Kind == "procedure" {
			routines = append(routines, p.Name)
		}
	}
	if len(routines) > 0 && s.purpose == Online {
		s.warn(routinesStay, strings.Join(routines, ", "), "will not be found in "+s.conn.BigintDatabase())
	}
	outsiders, err := catalog.Outsiders(ctx, s.conn)
	if conn.HasNumber(err, conn.NeedsPrivilege) {
		return nil // checkPrivileges reports that.
	}
	for _, o := range outsiders {
		if s.Plan.Table(o.Parent) != nil {
			s.block(outsideReference, o.Database+"."+o.Table, "is in another database, and has a foreign key to "+o.Parent)
		}
	}
	return err
}

func (s *survey) checkProgram(p catalog.Program) {
	object := p.Kind + " " + p.Name
	i := slices.IndexFunc(s.Plan.Tables, func(t *model.Table) bool { return p.Mentions(t.Name) })
	isAccepted := slices.ContainsFunc(s.Plan.Choices.Accept, func(name string) bool {
		return strings.EqualFold(path(name)[0], p.Name)
	})
	accept := flag("--accept-function", flagName(p.Name))
	switch {
	case s.Plan.Table(p.Table) != nil:
		s.block(userTrigger, object+" on "+p.Table, "would fire in one shape only")
	case p.Kind == "view":
		s.checkView(p)
	case isAccepted:
	case p.Code == "":
		s.block(programOnTable, object, "cannot be read by this account, and may use a migrating table", accept)
	case i >= 0:
		s.block(programOnTable, object, "names "+s.Plan.Tables[i].Name, accept)
	}
}

// checkView can be exact, because the server stores a view with every table's full name.
func (s *survey) checkView(p catalog.Program) {
	i := slices.IndexFunc(s.Plan.Tables, func(t *model.Table) bool {
		return strings.Contains(p.Code, model.Ident(s.conn.Database, t.Name))
	})
	switch {
	case p.Code == "" && len(s.Plan.Tables) > 0:
		s.block(viewOnTable, "view "+p.Name, "cannot be read by this account, and may use a migrating table")
	case i >= 0:
		s.block(viewOnTable, "view "+p.Name, "reads "+s.Plan.Tables[i].Name+", and could show only one shape of it")
	}
}
