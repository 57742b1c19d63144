package state

import (
	"encoding/json"

	"github.com/snowkey-go/snowkey/migrate/internal/mysql/model"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// plan1 is a plan in format 1. It must not change.
type plan1 struct {
	Layout string `json:"layout"`
	// These are the user's decisions.
	GivenLayout string   `json:"given_layout,omitempty"`
	Only        []string `json:"only,omitempty"`
	Skip        []string `json:"skip,omitempty"`
	Refs        []string `json:"refs,omitempty"`
	Keep        []string `json:"keep,omitempty"`
	CreatedAt   []string `json:"created_at,omitempty"`
	ByteOrder   []string `json:"byte_order,omitempty"`
	Accept      []string `json:"accept,omitempty"`

	model.Plan
}

func encode(p *model.Plan) plan1 {
	c := p.Choices
	return plan1{
		Layout: p.Bits.Layout, GivenLayout: c.Layout, Only: c.Tables, Skip: c.Skip, Refs: c.Refs, Keep: c.Keep,
		CreatedAt: c.CreatedAt, ByteOrder: c.ByteOrder, Accept: c.Accept, Plan: *p,
	}
}

func decode(text string) (*model.Plan, error) {
	var p plan1
	err := json.Unmarshal([]byte(text), &p)
	if err != nil {
		return nil, err
	}
	p.Choices = run.Choices{
		Layout: p.GivenLayout, Tables: p.Only, Skip: p.Skip, Refs: p.Refs, Keep: p.Keep,
		CreatedAt: p.CreatedAt, ByteOrder: p.ByteOrder, Accept: p.Accept,
	}
	p.Bits, err = run.LayoutBits(p.Layout)
	return &p.Plan, err
}
