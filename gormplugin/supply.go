package gormplugin

import (
	"context"
	"fmt"

	"gorm.io/gorm/schema"

	"github.com/snowkey-go/snowkey/sqltype"
)

// filler is a Generator that can reserve many IDs with one read of the clock.
type filler interface {
	Fill(ctx context.Context, dst []sqltype.ID) error
}

// supply hands out the IDs of one statement.
type supply struct {
	gen    Generator
	wanted int // how many more the statement may ask for
	ready  []sqltype.ID
}

func (s *supply) next(ctx context.Context, field *schema.Field) (sqltype.ID, error) {
	id, err := s.take(ctx)
	if err == nil && id <= 0 {
		err = fmt.Errorf("the generator returned %d; an ID must be positive", id)
	}
	if err != nil {
		return 0, fmt.Errorf("generate %s: %w", field.Name, err)
	}
	s.wanted--
	return id, nil
}

func (s *supply) take(ctx context.Context) (sqltype.ID, error) {
	if s.gen == nil {
		return 0, errNoGenerator
	}
	if len(s.ready) == 0 {
		batch, ok := s.gen.(filler)
		if !ok || s.wanted < 2 {
			return s.gen.Next(ctx)
		}
		s.ready = make([]sqltype.ID, s.wanted)
		if err := batch.Fill(ctx, s.ready); err != nil {
			return 0, err
		}
	}
	id := s.ready[0]
	s.ready = s.ready[1:]
	return id, nil
}
