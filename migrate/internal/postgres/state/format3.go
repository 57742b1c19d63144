package state

import "github.com/snowkey-go/snowkey/migrate/internal/postgres/model"

// Format 3 is for schemas that earlier releases refuse, and so must not carry on with. It is format 2
// with the fields below, all of them optional.
type plan3 struct {
	plan2
	Domains map[string]string `json:"domains,omitempty"`
	// ViewDefaults has an entry for each table that needs one, under the table's serial.
	ViewDefaults map[int]map[string]string `json:"view_defaults,omitempty"`
}

func encodePlan3(p *model.Plan) plan3 {
	return plan3{
		plan2:        encodePlan2(p),
		Domains:      p.Domains,
		ViewDefaults: encodeViewDefaults(p.Tables),
	}
}

func (p plan3) decode() *model.Plan {
	plan := p.plan2.decode()
	p.decodeDomains(plan)
	p.decodeViewDefaults(plan)
	return plan
}

func (p plan3) decodeDomains(plan *model.Plan) {
	plan.Domains = p.Domains
	for _, t := range plan.Tables {
		for _, c := range t.Columns {
			c.Kind, c.Domain = plan.Domains.Resolve(c.Type)
		}
	}
}

func encodeViewDefaults(tables []*model.Table) map[int]map[string]string {
	stored := map[int]map[string]string{}
	for _, t := range tables {
		if len(t.ViewDefaults) > 0 {
			stored[t.Serial] = t.ViewDefaults
		}
	}
	return stored
}

func (p plan3) decodeViewDefaults(plan *model.Plan) {
	for _, t := range plan.Tables {
		t.ViewDefaults = p.ViewDefaults[t.Serial]
	}
}
