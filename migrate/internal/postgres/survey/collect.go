package survey

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

// makesUUID matches a default that only calls a UUID generator, such as gen_random_uuid().
var makesUUID = regexp.MustCompile(`(?i)^\(*([\w"]+\.)?[\w"]*(uuid_?(generate|v?[1-8])\w*|(random|gen|generate|new)_uuid\w*)"?\(\)\)*(::[a-z ]+(\(\d+\))?\)*)*$`)

// nullDefault matches what DEFAULT NULL leaves on a varchar.
var nullDefault = regexp.MustCompile(`^NULL(::[a-z ]+)?$`)

// timeNames are the usual names of a creation time, without case or underscores, likeliest first.
var timeNames = strings.Fields(`createdat insertedat createddate createdtimestamp createdtime createdon
	createtime createdate creationtime creationdate creationtimestamp datecreated createat createdts created`)

func (c *column) holdsNumber() bool {
	return slices.Contains([]string{"bigint", "integer", "numeric", "double precision"}, c.Base)
}

func (c *column) canHoldTime() bool {
	return c.holdsNumber() || c.Base == "date" || strings.HasPrefix(c.Base, "timestamp with") && !strings.HasSuffix(c.Base, "]")
}

func (s *survey) creationTime(t *table) *column {
	for _, c := range slices.Backward(s.choices.time) {
		if c.table == t {
			return c
		}
	}
	for _, name := range timeNames {
		for _, c := range t.Columns {
			if strings.ReplaceAll(strings.ToLower(c.Name), "_", "") == name && c.canHoldTime() {
				return c
			}
		}
	}
	return nil
}

// collect turns the decided columns into the plan's tables.
func (s *survey) collect(context.Context) error {
	for _, t := range s.tables {
		planned := &model.Table{
			Name: t.Name, Serial: len(s.Plan.Tables) + 1, Owner: t.Owner, Grants: t.Grants,
			BeforeTriggers: len(t.BeforeTriggers) > 0, Rows: t.Rows,
		}
		for _, c := range t.Columns {
			planned.AllColumns = append(planned.AllColumns, c.Name)
			if c.fate != migrates {
				continue
			}
			c.Legacy = c.Owns || c.identifies() && len(t.PrimaryKey) == 1
			c.Loose = !c.Owns && !c.guarded
			c.HasDefault = c.Default != "" && !nullDefault.MatchString(c.Default)
			planned.Columns = append(planned.Columns, &c.Column)
		}
		if len(planned.Columns) == 0 {
			continue
		}
		if c := s.creationTime(t); c != nil {
			planned.TimeColumn, planned.TimeIsNumber = c.Name, c.holdsNumber()
		}
		if slices.ContainsFunc(t.Grants, func(g model.Grant) bool { return g.Column != "" && g.Privilege == "SELECT" }) {
			planned.OwnerRights = !t.RowSecurity
			if t.RowSecurity {
				s.warn(t.String(), "has row security and column grants: roles that may read only some columns cannot use its views",
					"Keep those roles on the table itself, and change them over at the cutover.")
			}
		}
		s.Plan.Tables = append(s.Plan.Tables, planned)
	}
	if len(s.Plan.Tables) == 0 && len(s.Blockers) == 0 {
		s.block("the database", "has no table with a UUID primary key to migrate", "Check the DSN, --tables and --skip.")
	}
	return nil
}

func (s *survey) migrating() []*column {
	return s.columns(func(c *column) bool { return c.fate == migrates })
}
