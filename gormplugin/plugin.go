// Package gormplugin gives GORM models Snowflake keys, on PostgreSQL, MySQL,
// MariaDB and SQLite. A model needs only a field "ID sqltype.ID", and the
// database only this:
//
//	err := db.Use(gormplugin.New(gen))
//
// A zero key is set before the model's own hooks run, however the row is
// created. After an upsert, the struct or map holds the key of the stored row.
//
// The key may also be an opaque.ID, or a struct that embeds either ID type, such
// as "type UserID struct{ sqltype.ID }". [Check] tells at start-up whether the
// database is ready for the models.
//
// The tag snowkey:"generate" opts in another 64-bit integer field, and
// snowkey:"-" opts one out.
package gormplugin

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"sync"

	"gorm.io/gorm"

	"github.com/snowkey-go/snowkey/sqltype"
)

// Generator makes IDs that are positive and never repeat. It must be safe for
// concurrent use. A *core.Generator is one. If it also has that type's Fill
// method, batches use it in place of Next.
type Generator interface {
	Next(ctx context.Context) (sqltype.ID, error)
}

// New returns the plugin to pass to [gorm.DB.Use].
func New(gen Generator) gorm.Plugin {
	if v := reflect.ValueOf(gen); (v.Kind() == reflect.Pointer || v.Kind() == reflect.Func) && v.IsNil() {
		gen = nil
	}
	return &plugin{gen: gen}
}

var errNoGenerator = errors.New("the generator is nil; pass gormplugin.New one from core.New or lease.Open")

type plugin struct {
	gen   Generator
	plans sync.Map // *schema.Schema to *plan
}

func (*plugin) Name() string { return "snowkey" }

func (p *plugin) Initialize(db *gorm.DB) error {
	// These anchors exist with and without SkipDefaultTransaction. GORM runs a
	// callback whose anchor is missing last, after the INSERT.
	create, update := db.Callback().Create(), db.Callback().Update()
	err := errors.Join(
		create.Before("*").Register("snowkey:assign", p.callback(p.assign)),
		create.Before("gorm:create").Register("snowkey:check", p.callback(checkRows)),
		create.Before("gorm:save_after_associations").Register("snowkey:reconcile", p.afterInsert),
		create.Before("gorm:create").Register("snowkey:texts", spellCreatedMaps),
		update.Before("gorm:update").Register("snowkey:texts", spellUpdatedMap),
		update.Before("*").Register("snowkey:conditions", repairConditions),
		db.Callback().Query().Before("*").Register("snowkey:conditions", repairConditions),
		db.Callback().Row().Before("*").Register("snowkey:conditions", repairConditions),
		db.Callback().Delete().Before("*").Register("snowkey:conditions", repairConditions),
	)
	for _, name := range []string{"gorm:save_before_associations", "gorm:save_after_associations"} {
		if save := create.Get(name); save != nil {
			err = errors.Join(err, create.Replace(name, guardReferences(save)))
		}
		if save := update.Get(name); save != nil {
			err = errors.Join(err, update.Replace(name, guardReferences(save)))
		}
	}
	// The callbacks stay, so that a caller who drops this error stores no key 0.
	if err == nil && p.gen == nil {
		err = errNoGenerator
	}
	if err != nil {
		return fmt.Errorf("gormplugin: %w", err)
	}
	return nil
}

// callback runs step for the statements whose model has ID fields.
func (p *plugin) callback(step func(*gorm.DB, *plan) error) func(*gorm.DB) {
	return func(db *gorm.DB) {
		model := db.Statement.Schema
		if db.Error != nil || model == nil {
			return
		}
		plan, err := p.planFor(model)
		if err == nil && !plan.idle() {
			err = step(db, plan)
		}
		if err != nil {
			fail(db, err)
		}
	}
}

// fail ends a statement that has a model.
func fail(db *gorm.DB, err error) {
	_ = db.AddError(fmt.Errorf("gormplugin: %s: %w", db.Statement.Schema.Name, err))
}

func (p *plugin) afterInsert(db *gorm.DB) {
	p.callback(reconcile)(db)
	if db.Error == nil {
		return
	}
	if _, isUpsert := conflictOf(db.Statement); isUpsert {
		assignmentOf(db.Statement).undo()
	}
}
