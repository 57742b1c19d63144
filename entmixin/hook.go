package entmixin

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"entgo.io/ent"

	"github.com/snowkey-go/snowkey/sqltype"
)

// Generator makes IDs. A *core.Generator is one, and so is a test's fake.
type Generator interface {
	Next(ctx context.Context) (sqltype.ID, error)
}

// Hook returns the hook that gives each new row of a schema with [Mixin] an ID
// from gen. Pass it to the client's Use, before any hook that reads the ID.
//
// An ID that is already set is kept; a zero or negative one is an error that
// matches [sqltype.ErrInvalid]. An error from gen comes back from Save. Schemas
// with other keys are left alone.
func Hook(gen Generator) ent.Hook {
	if v := reflect.ValueOf(gen); (v.Kind() == reflect.Pointer || v.Kind() == reflect.Func) && v.IsNil() {
		gen = nil
	}
	return func(next ent.Mutator) ent.Mutator {
		return ent.MutateFunc(func(ctx context.Context, m ent.Mutation) (ent.Value, error) {
			if row, ok := newRow(m); ok {
				if err := assign(ctx, gen, row); err != nil {
					return nil, fmt.Errorf("entmixin: create %s: %w", m.Type(), err)
				}
			}
			return next.Mutate(ctx, m)
		})
	}
}

func assign(ctx context.Context, gen Generator, row keyedRow) error {
	id, set := row.ID()
	switch {
	case !set || id > 0: // only a schema without Mixin leaves it unset
		return nil
	case id != placeholder:
		return fmt.Errorf("%w %d: a key must be positive; leave out SetID to have one generated",
			sqltype.ErrInvalid, id)
	case gen == nil:
		return errors.New("the generator is nil; pass Hook one from core.New or lease.Open")
	}
	id, err := gen.Next(ctx)
	if err != nil {
		return fmt.Errorf("generate an ID: %w", err)
	}
	if id <= 0 {
		return fmt.Errorf("%w %d: the generator must return positive IDs", sqltype.ErrInvalid, id)
	}
	row.SetID(id)
	return nil
}
