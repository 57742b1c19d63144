package state

import "github.com/snowkey-go/snowkey/migrate/internal/postgres/model"

// Format 2 lets a swap go in pieces. It is format 1 with the fields below, all of them optional, and
// with a step for each part that has been swapped, which shapes.go names. It is frozen too.
type plan2 struct {
	plan1
	Stamps map[string]string `json:"stamps,omitempty"`
}

func encodePlan2(p *model.Plan) plan2 {
	return plan2{plan1: encodePlan1(p), Stamps: p.Stamps}
}

func (p plan2) decode() *model.Plan {
	plan := p.plan1.decode()
	plan.Stamps = p.Stamps
	return plan
}
