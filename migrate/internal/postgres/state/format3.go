package state

import "github.com/snowkey-go/snowkey/migrate/internal/postgres/model"

// Format 3 is for schemas that earlier releases refuse, and so must not carry on with. It is format 2
// with the fields below, all of them optional.
type plan3 struct {
	plan2
	Domains map[string]string `json:"domains,omitempty"`
	// ViewDefaults has an entry for each table that needs one, under the table's serial.
	ViewDefaults map[int]map[string]string `json:"view_defaults,omitempty"`
	NotNulls     []notNull3                `json:"not_nulls,omitempty"`
	// Partitions has an entry for each partitioned table, under the table's serial.
	Partitions map[int][]name1 `json:"partitions,omitempty"`
}

func encodePlan3(p *model.Plan) plan3 {
	return plan3{
		plan2:        encodePlan2(p),
		Domains:      p.Domains,
		ViewDefaults: encodeViewDefaults(p.Tables),
		NotNulls:     encodeNotNulls(p.Tables),
		Partitions:   encodePartitions(p),
	}
}

func (p plan3) decode() *model.Plan {
	plan := p.plan2.decode()
	p.decodeDomains(plan)
	p.decodeViewDefaults(plan)
	p.decodeNotNulls(plan)
	p.decodePartitions(plan)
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

// notNull3 is a column's NOT NULL constraint that has more to it than a name.
type notNull3 struct {
	Table     name1  `json:"table"`
	Column    string `json:"column"`
	NoInherit bool   `json:"no_inherit"`
	Comment   string `json:"comment"`
}

func encodeNotNulls(tables []*model.Table) []notNull3 {
	var stored []notNull3
	for _, t := range tables {
		for _, c := range t.Columns {
			if c.NotNullNoInherit || c.NotNullComment != "" {
				stored = append(stored, notNull3{name1(t.Name), c.Name, c.NotNullNoInherit, c.NotNullComment})
			}
		}
	}
	return stored
}

func (p plan3) decodeNotNulls(plan *model.Plan) {
	for _, k := range p.NotNulls {
		if c := plan.Table(model.Name(k.Table)).Column(k.Column); c != nil {
			c.NotNullNoInherit, c.NotNullComment = k.NoInherit, k.Comment
		}
	}
}

func encodePartitions(p *model.Plan) map[int][]name1 {
	stored := map[int][]name1{}
	for _, t := range p.PartitionedTables() {
		stored[t.Serial] = each(t.Partitions, func(name model.Name) name1 { return name1(name) })
	}
	return stored
}

func (p plan3) decodePartitions(plan *model.Plan) {
	for _, t := range plan.Tables {
		var stored []name1
		stored, t.Partitioned = p.Partitions[t.Serial]
		t.Partitions = each(stored, func(name name1) model.Name { return model.Name(name) })
	}
}
