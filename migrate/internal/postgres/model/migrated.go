package model

import "slices"

// Migrated is a table of a migration that has been finalized.
type Migrated struct {
	Name
	// Key is the column whose UUIDs were left in legacy_uuid. It is empty if the table had only references.
	Key string
}

// WithEarlier returns the tables of this migration and of those before it, each once.
func (p *Plan) WithEarlier() []Migrated {
	all := slices.Clone(p.Earlier)
	for _, t := range p.Tables {
		i := slices.IndexFunc(all, func(m Migrated) bool { return m.Name == t.Name })
		if i < 0 {
			i = len(all)
			all = append(all, Migrated{Name: t.Name})
		}
		if key := t.Key(); key != nil {
			all[i].Key = key.Name
		}
	}
	return all
}
