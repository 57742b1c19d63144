package gorm_test

import (
	"fmt"
	"strings"
	"testing"

	"gorm.io/driver/mysql"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/snowkey-go/snowkey/sqltype"
)

// Person declares no index: each case makes its own in SQL.
type Person struct {
	ID        sqltype.ID
	Email     *string
	OrgID     sqltype.ID
	DeletedAt gorm.DeletedAt
}

// people holds a live row, and around it rows that a careless lookup would take.
func (e env) people(ddl ...string) (live sqltype.ID) {
	e.exec("DROP TABLE IF EXISTS people",
		"CREATE TABLE people (id bigint PRIMARY KEY, email varchar(50), org_id bigint, "+
			"deleted_at timestamp NULL, kind varchar(9) DEFAULT 'staff')")
	e.exec(ddl...)
	e.exec(fmt.Sprintf("INSERT INTO people (id, email, org_id) VALUES (%d, 'bob', %d), (%d, 'ada', %d)",
		base+1e6, base+8, base+2e6, base+7))
	return base + 2e6
}

func TestUpsertOnIndexesMadeInSQL(t *testing.T) {
	const (
		index   = "CREATE UNIQUE INDEX people_unique ON people "
		deleted = "INSERT INTO people (id, email, deleted_at) VALUES (1, 'ada', '2020-01-01'), (2, 'new', '2020-01-01')"
		others  = "postgres sqlite"
	)
	lower := []clause.Column{{Name: "lower(email)", Raw: true}}
	cases := map[string]struct {
		on       string
		ddl      []string
		conflict clause.OnConflict
		email    string
	}{
		"undeclared": {all, []string{index + "(email)"}, doNothing, "ada"},
		"integer":    {all, []string{index + "(org_id)"}, doNothing, "other"},
		"default":    {all, []string{index + "(kind, email)"}, doNothing, "ada"},
		"two agree":  {all, []string{index + "(email)", "CREATE UNIQUE INDEX second ON people (org_id)"}, doNothing, "ada"},
		"partial":    {others, []string{index + "(email) WHERE deleted_at IS NULL", deleted}, doNothing, "ada"},
		"partial, named": {
			others, []string{index + "(email) WHERE deleted_at IS NULL", deleted},
			clause.OnConflict{Columns: target("email"), TargetWhere: where("deleted_at IS NULL"), UpdateAll: true}, "ada",
		},
		"outside a partial": {
			others, []string{index + "(org_id)", "CREATE UNIQUE INDEX second ON people (email) WHERE org_id % 8 = 0"},
			doNothing, "bob",
		},
		"expression": {
			others, []string{index + "(lower(email) DESC, /* ), */ coalesce(kind, '?),'))"}, doNothing, "ADA",
		},
		"expression, named": {
			others, []string{index + "(lower(email))"}, clause.OnConflict{Columns: lower, UpdateAll: true}, "ADA",
		},
		"constraint": {
			"postgres", []string{`ALTER TABLE people ADD CONSTRAINT "Once" UNIQUE (org_id), ADD UNIQUE (email)`},
			clause.OnConflict{OnConstraint: `"Once"`, DoNothing: true}, "bob",
		},
		"nulls not distinct": {
			"postgres", []string{index + "(email, deleted_at) INCLUDE (kind) NULLS NOT DISTINCT"}, doNothing, "ada",
		},
		"citext": {
			"postgres", []string{"CREATE EXTENSION citext", "ALTER TABLE people ALTER email TYPE citext", index + "(email)"},
			clause.OnConflict{Columns: target("email"), DoNothing: true}, "ADA",
		},
		"index collation": {
			"sqlite", []string{index + "(email COLLATE NOCASE)"},
			clause.OnConflict{Columns: target("email"), DoNothing: true}, "ADA",
		},
		"collation": {"mysql", []string{index + "(email)"}, doNothing, "ADA"},
		"prefix":    {"mysql", []string{index + "(email(3))"}, doNothing, "adam"},
		"generated": {
			"postgres mysql",
			[]string{
				"ALTER TABLE people ADD live varchar(60) GENERATED ALWAYS AS " +
					"(CASE WHEN deleted_at IS NULL THEN replace(email, '.', '') END) STORED",
				index + "(live)", deleted,
			},
			doNothing, "a.da",
		},
	}
	on(t, all, func(e env) {
		for name, c := range cases {
			if !strings.Contains(c.on, e.db.Name()) {
				continue
			}
			e.run(name, func(e env) {
				live := e.people(c.ddl...)
				db := e.db.Clauses(c.conflict).Session(&gorm.Session{})
				people := []Person{{Email: new("new")}, {Email: &c.email, OrgID: base + 7}}
				e.ok(db.Create(&people))
				columns := map[string]any{"email": c.email, "org_id": (base + 7).String()}
				e.ok(db.Model(&Person{}).Create(columns))
				e.same(people[1].ID, live)
				e.same(idOf(columns), live)
				e.stored("SELECT id FROM people WHERE org_id = 0", people[0].ID)
			})
		}
	})
}

func TestUpsertWithNullInTheTarget(t *testing.T) {
	on(t, all, func(e env) {
		live := e.people("CREATE UNIQUE INDEX people_email ON people (email)")
		people := []Person{{}, {Email: new("ada")}, {}}
		e.ok(e.db.Clauses(clause.OnConflict{Columns: target("email"), UpdateAll: true}).Create(&people))
		e.same(people[1].ID, live)
		e.stored("SELECT id FROM people WHERE email IS NULL ORDER BY id", people[0].ID, people[2].ID)
	})
}

func TestUpsertInAnotherTable(t *testing.T) {
	on(t, all, func(e env) {
		table := "order"
		switch e.db.Name() {
		case "postgres":
			e.exec(`CREATE SCHEMA "Other"`)
			table = "Other.order"
		case "mysql":
			table = e.db.Migrator().CurrentDatabase() + ".order"
		}
		e.exec("CREATE TABLE " + e.db.Statement.Quote(table) + " (id bigint PRIMARY KEY, name varchar(50) UNIQUE)")
		tags := []Tag{{Name: "a"}, {Name: "a"}}
		e.ok(e.db.Session(&gorm.Session{PrepareStmt: true}).Table(table).Clauses(doNothing).Create(&tags))
		e.stored("SELECT id FROM "+e.db.Statement.Quote(table), tags[1].ID)
	})
}

// With clientFoundRows, MySQL counts a skipped row as affected.
func TestUpsertWithClientFoundRows(t *testing.T) {
	t.Parallel()
	for _, setting := range []string{"OFF", "ON"} {
		e := open(t, mysql.Open(mysqlDSN(t, setting)+"&clientFoundRows=true&interpolateParams=true"), gorm.Config{})
		live := e.people("CREATE UNIQUE INDEX people_email ON people (email)")
		person := Person{Email: new("ada")}
		e.ok(e.db.Clauses(doNothing).Create(&person))
		e.same(person.ID, live)
	}
}
