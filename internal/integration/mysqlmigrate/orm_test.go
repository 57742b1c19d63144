package mysqlmigrate_test

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	gormmysql "gorm.io/driver/mysql"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"
	"gorm.io/gorm/logger"
	"gorm.io/gorm/schema"

	"github.com/snowkey-go/snowkey/gormplugin"
	"github.com/snowkey-go/snowkey/sqltype"
)

func parseKey(t *testing.T, text string) sqltype.Key {
	t.Helper()
	key, err := sqltype.ParseKey(text)
	check(t, err)
	return key
}

func openGORM(t *testing.T, dsn string, config gorm.Config) *gorm.DB {
	t.Helper()
	config.Logger = logger.Discard
	g, err := gorm.Open(gormmysql.New(gormmysql.Config{Conn: openPool(t, dsn)}), &config)
	check(t, err)
	return g
}

// newGORM returns the new application, whose lease shares its pool.
func newGORM(t *testing.T, db *database, config gorm.Config) *gorm.DB {
	t.Helper()
	g := openGORM(t, db.newDSN(), config)
	pool, err := g.DB()
	check(t, err)
	check(t, g.Use(gormplugin.New(openLease(t, pool))))
	return g
}

// watcher calls a function after each of GORM's statements, and of the plugin's.
type watcher struct {
	logger.Interface
	after func(statement string)
}

func (w watcher) Trace(_ context.Context, _ time.Time, describe func() (string, int64), _ error) {
	statement, _ := describe()
	w.after(statement)
}

func watched(g *gorm.DB, after func(statement string)) *gorm.DB {
	return g.Session(&gorm.Session{Logger: watcher{logger.Discard, after}})
}

// oldKey is a string, for which a session can choose a column type in place of GORM's own.
type oldKey string

func (oldKey) GormDBDataType(g *gorm.DB, _ *schema.Field) string {
	chosen, _ := g.Get("key type")
	dataType, _ := chosen.(string)
	return dataType
}

// GORM hashes the names of this table's indexes.
const longTable = "labels_that_have_a_name_which_is_much_too_long_for_gorm"

type (
	oldLabel struct {
		ID   oldKey
		Name string `gorm:"size:40;unique"`
	}
	oldPost struct {
		ID     oldKey
		UserID oldKey `gorm:"not null;index"`
		Title  string
		Labels []oldLabel `gorm:"many2many:post_labels;joinForeignKey:PostID;joinReferences:LabelID"`
	}
	oldUser struct {
		ID        oldKey
		Name      string `gorm:"size:40;unique"`
		Visits    int
		CreatedAt time.Time
		Posts     []oldPost `gorm:"foreignKey:UserID;constraint:OnDelete:CASCADE"`
	}

	label struct {
		ID sqltype.ID
		gormplugin.Legacy
		Name string `gorm:"size:40;unique"`
	}
	post struct {
		ID sqltype.ID
		gormplugin.Legacy
		UserID sqltype.ID `gorm:"not null;index"`
		Title  string
		Labels []label `gorm:"many2many:post_labels"`
	}
	user struct {
		ID sqltype.ID
		gormplugin.Legacy
		Name      string `gorm:"size:40;unique"`
		Visits    int
		CreatedAt time.Time
		Posts     []post `gorm:"constraint:OnDelete:CASCADE"`
	}
)

func (oldLabel) TableName() string { return longTable }
func (oldPost) TableName() string  { return "posts" }
func (oldUser) TableName() string  { return "users" }
func (label) TableName() string    { return longTable }

var countVisit = clause.OnConflict{DoUpdates: clause.Assignments(map[string]any{"visits": gorm.Expr("visits + 1")})}

func TestGORMFromUUIDsToIDs(t *testing.T) {
	t.Parallel()
	t.Run("GORM's type", func(t *testing.T) { gormGoesTheWholeWay(t, "") })
	t.Run("char", func(t *testing.T) { gormGoesTheWholeWay(t, "char(36)") })
}

func gormGoesTheWholeWay(t *testing.T, keyType string) {
	t.Parallel()
	db := newDatabase(t)
	// GORM names constraints after types, which in a real application would keep their names.
	names := schema.NamingStrategy{NameReplacer: strings.NewReplacer("old", "")}
	owner := openGORM(t, db.dsn, gorm.Config{NamingStrategy: names})
	old := openGORM(t, db.oldDSN(), gorm.Config{NamingStrategy: names, PrepareStmt: true})
	check(t, owner.Set("key type", keyType).AutoMigrate(&oldUser{}, &oldPost{}, &oldLabel{}))
	db.want("SELECT DISTINCT column_type FROM information_schema.columns "+
		"WHERE table_schema = DATABASE() AND column_name LIKE '%id'", cmp.Or(keyType, "varchar(191)"))
	link, golang := keyOf("ada").String(), oldLabel{ID: oldKey(uuid.NewString()), Name: "go"}
	check(t, old.Create(&oldUser{ID: oldKey(link), Name: "ada"}).Error)
	oldWrites := func() error {
		labels := []oldLabel{golang}
		return old.Create(&oldPost{ID: oldKey(uuid.NewString()), UserID: oldKey(link), Title: "old", Labels: labels}).Error
	}
	check(t, oldWrites())

	db.do(start)
	check(t, oldWrites())
	// One pool, with its prepared statements, serves every phase.
	g, models := newGORM(t, db, gorm.Config{PrepareStmt: true}), []any{&user{}, &post{}, &label{}}
	byLink := gormplugin.ByKey(parseKey(t, strings.ToUpper(link)))
	if err := gormplugin.Check(owner, models...); !strings.Contains(fmt.Sprint(err), "the database <name>_bigint") {
		t.Errorf("Check on the originals: %v", err)
	}
	for i, s := range []step{verify, cutover, finalize} {
		db.do(s)
		check(t, gormplugin.Check(g, models...))
		var ada user
		check(t, g.Scopes(byLink).Preload("Posts.Labels").First(&ada).Error)
		if len(ada.Posts) != i+2 || string(ada.LegacyUUID) != link || ada.Visits != i || len(ada.Posts[i].Labels) != 1 {
			t.Fatalf("phase %d: %+v", i, ada)
		}
		// The label exists, so the association must find its ID by its name.
		ada.Posts = append(ada.Posts, post{Title: "new", Labels: []label{{Name: "go"}}})
		check(t, g.Save(&ada).Error)

		batch := []user{{Name: fmt.Sprint("user ", i)}, {Name: "ada"}}
		check(t, g.Clauses(countVisit).Create(&batch).Error)
		var added user
		check(t, g.Scopes(gormplugin.ByKey(parseKey(t, batch[0].ID.String()))).First(&added).Error)
		if batch[1].ID != ada.ID || added.Name != batch[0].Name || (added.LegacyUUID == "") != (i == 2) {
			t.Errorf("phase %d: the upsert gave %+v, and stored %+v", i, batch, added)
		}
		if i == 2 {
			break
		}
		var seen oldUser
		check(t, old.Preload("Posts.Labels").First(&seen, "id = ?", link).Error)
		if len(seen.Posts) != i+3 || seen.Visits != i+1 || seen.Posts[i+2].Labels[0] != golang {
			t.Errorf("phase %d: the old application sees %+v", i, seen)
		}
		if i == 1 && !strings.Contains(fmt.Sprint(oldWrites()), "snowkey") {
			t.Error("the old application was not refused after the cutover")
		}
	}
	db.want("SELECT COUNT(*), COUNT(DISTINCT label_id) FROM post_labels", "5 1")

	finalized := db.schema()
	check(t, watched(owner, func(statement string) {
		if !strings.HasPrefix(strings.TrimSpace(statement), "SELECT") {
			t.Errorf("AutoMigrate ran %s", statement)
		}
	}).AutoMigrate(models...))
	sameLines(t, "the schema after AutoMigrate", db.schema(), finalized)
}

func TestGORMUpsertsThroughViews(t *testing.T) {
	t.Parallel()
	type account struct {
		ID     sqltype.ID
		Email  string
		Visits int
	}
	const columns = `email varchar(40) NOT NULL, realm varchar(9) NOT NULL DEFAULT 'main', visits int NOT NULL,
		folded varchar(40) AS (REPLACE(email, '.', '')) STORED, UNIQUE (realm, folded))`
	db := newDatabase(t, sqlText(`CREATE TABLE accounts (id {key} PRIMARY KEY, `+columns+`;
		INSERT INTO accounts (id, email, visits) VALUES ({key of 'ada'}, 'ada', 0);
		CREATE TABLE born (id bigint PRIMARY KEY, `+columns+`;
		INSERT INTO born (id, email, visits) VALUES (5, 'ada', 0)`))
	db.do(start, cutover)
	g, app := newGORM(t, db, gorm.Config{SkipDefaultTransaction: true}), db.newApp()
	upsert := func(g *gorm.DB, table string, how clause.Expression) {
		t.Helper()
		row := account{Email: "a.da"}
		check(t, g.Table(table).Clauses(how).Create(&row).Error)
		app.want("SELECT id FROM "+table+" WHERE email = 'ada'", row.ID.String())
	}
	upsert(g, "born", countVisit)
	upsert(g, db.name+"_bigint.born", clause.Insert{Modifier: "IGNORE"})

	// This transaction's snapshot is older than the view, and than the row that it meets.
	tx := g.Begin()
	defer tx.Rollback()
	check(t, tx.Exec("SELECT COUNT(*) FROM born").Error)

	// The twin moves between the plugin's reading of its indexes and the lookup.
	moved := false
	upsert(watched(g, func(statement string) {
		if strings.HasPrefix(statement, "SHOW INDEX") && !moved {
			moved = true
			db.do(finalize)
		}
	}), "accounts", countVisit)
	if !moved {
		t.Fatal("the plugin read no indexes")
	}
	upsert(g, "accounts", countVisit)

	db.exec("INSERT INTO accounts (id, email, visits) VALUES (7, 'cy', 0)")
	row := account{Email: "c.y"}
	if err := tx.Clauses(clause.Insert{Modifier: "IGNORE"}).Create(&row).Error; err != nil || row.ID != 7 {
		t.Errorf("in an older transaction: got %d, %v", row.ID, err)
	}
	// Its lookup must not have locked the other rows.
	ada := app.text("SELECT id FROM accounts WHERE email = 'ada'")
	app.want("SELECT visits FROM accounts WHERE id = "+ada+" FOR UPDATE NOWAIT", "2")
}
