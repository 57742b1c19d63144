package script

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/state"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/trigger"
)

// An exported file runs on databases that Snowkey has never seen, with other roles and other partitions.
// So it takes from the plan which columns migrate and how definitions are rewritten, and it reads all
// else from the catalog of the database that it runs on. The templates sql/export*.sql are that program.

// Source is what an export needs to know of its database, besides the plan.
type Source struct {
	// Dropped lists the plan's tables that no longer exist, and Retired those that have lost legacy_uuid.
	Dropped, Retired []model.Name
	// RetiredEarlier lists the tables of earlier migrations that have lost it, since only the latest is exported.
	RetiredEarlier []model.Name
	// Staying lists the columns that could hold UUIDs, and are known not to migrate.
	Staying []TableColumns
}

// TableColumns names some columns of a table.
type TableColumns struct {
	Schema  string   `json:"schema"`
	Table   string   `json:"table"`
	Columns []string `json:"columns"`
}

// exportFile is what the templates need.
type exportFile struct {
	Layout, LegacyColumn string
	LockClass, Format    int
	OptionalTables       []string
	// Columns and Staying are literals of JSON.
	Columns, Staying string
	Tables           []exportTable
	Definitions      []definition
	EarlierKeys      []model.Migrated
	// HasZeroKey is a test, if the plan takes the all-zero UUID for a blank.
	HasZeroKey string

	// The rest are statements, as literals for EXECUTE.
	CreateState, InsertState                string
	StoreState                              []string
	MakeDistinctMap, MakeMap, UpdateMap     []string
	Functions, Convert, Supplied, DropUUIDs []string
	Tidy, HandOver                          []string
}

// gooseAnnotation matches a line that goose would take for its own, even inside a quoted text.
var gooseAnnotation = regexp.MustCompile(`(?m)^\s*--.*\+goose.*$`)

// Export returns the text of a file that makes the plan's change offline, in one statement.
func Export(p *model.Plan, source Source) (string, error) {
	file, err := newExportFile(p, source)
	if err != nil {
		return "", err
	}
	block, err := sqltext.RenderBlock(templates, "export", file)
	if err != nil {
		return "", err
	}
	if line := gooseAnnotation.FindString(block); line != "" {
		return "", fmt.Errorf("a name in the schema holds the line %q, which goose would obey: rename it", line)
	}
	text, err := sqltext.Render(templates, "export_file", struct{ Layout, Block string }{p.Bits.Layout, block})
	return text + "\n", err
}

func newExportFile(stored *model.Plan, source Source) (*exportFile, error) {
	stored = portable(stored)
	p := withoutRetired(stored, source.Retired)
	var err error
	statements := func(writeSQL func(*writer)) []string {
		w := &writer{plan: p}
		writeSQL(w)
		sql, writeErr := w.Result()
		err = cmp.Or(err, writeErr)
		return embedAll(sql)
	}
	columns, columnsErr := embedJSON(exportColumns(p))
	staying, stayingErr := embedJSON(source.Staying)
	file := &exportFile{
		Layout: p.Bits.Layout, LegacyColumn: model.LegacyColumn, LockClass: model.LockClass, Format: state.Format,
		Columns: columns, Staying: staying,
		Tables:      exportTables(p),
		Definitions: definitions(p),
		EarlierKeys: earlierKeys(p),
		HasZeroKey:  hasZeroKey(p),
		CreateState: embedText(state.CreateSQL),
		InsertState: embedText(state.InsertSQL),

		StoreState:      statements(func(w *writer) { w.storeFinalized(stored) }),
		MakeDistinctMap: statements(func(w *writer) { w.TryAll(MakeMap(unwatched(stored), true)) }),
		MakeMap:         statements(func(w *writer) { w.TryAll(MakeMap(unwatched(stored), false)) }),
		UpdateMap:       statements(func(w *writer) { w.TryAll(UpdateMap(p, "", false)) }),
		Functions:       statements(func(w *writer) { w.TryAll(trigger.Shared(p)) }),
		Convert:         statements((*writer).convertOffline),
		Supplied:        statements((*writer).runSuppliedSQLOffline),
		DropUUIDs:       statements(func(w *writer) { w.dropUUIDsOffline(source.RetiredEarlier) }),
		Tidy:            statements((*writer).tidyOffline),
		HandOver:        statements((*writer).handOverOffline),
	}
	for _, name := range source.Dropped {
		file.OptionalTables = append(file.OptionalTables, name.String())
	}
	return file, errors.Join(err, columnsErr, stayingErr)
}

// withTables returns a copy of the plan in which change has altered a copy of each table and of its columns.
func withTables(p *model.Plan, change func(*model.Table)) *model.Plan {
	changed := *p
	changed.Tables = nil
	for _, original := range p.Tables {
		t := *original
		t.Columns = nil
		for _, c := range original.Columns {
			t.Columns = append(t.Columns, new(*c))
		}
		change(&t)
		changed.Tables = append(changed.Tables, &t)
	}
	return &changed
}

// withoutRetired returns a plan in which the given tables keep no legacy_uuid.
func withoutRetired(p *model.Plan, retired []model.Name) *model.Plan {
	return withTables(p, func(t *model.Table) {
		if key := t.Key(); key != nil && slices.Contains(retired, t.Name) {
			key.Legacy = false
		}
	})
}

// unwatched returns a plan whose seeding marks no progress, since it expects more rows than any table has.
func unwatched(p *model.Plan) *model.Plan {
	return withTables(p, func(t *model.Table) { t.Rows = 1 << 40 })
}

// portable returns the plan less what describes only the database that it was made in.
func portable(p *model.Plan) *model.Plan {
	plan := withTables(p, func(t *model.Table) { t.Rows, t.Partitions = 0, nil })
	plan.Owner, plan.SchemaUsers, plan.OwnSchemas, plan.Settled = "", nil, nil, nil
	plan.Fingerprint, plan.Stamps = nil, nil
	return plan
}

func (w *writer) storeFinalized(p *model.Plan) {
	var steps []string
	for _, t := range p.Tables {
		steps = append(steps, TableStep(StepFinalize, t))
	}
	w.TryAll(state.FinalizedSQL(p, steps))
}

// earlierKeys returns the keys that earlier migrations have made bigints.
func earlierKeys(p *model.Plan) []model.Migrated {
	return model.Filter(p.Earlier, func(m model.Migrated) bool {
		return m.Key != "" && p.Table(m.Name).Column(m.Key) == nil
	})
}
