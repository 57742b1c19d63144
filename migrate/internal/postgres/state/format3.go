package state

import "github.com/snowkey-go/snowkey/migrate/internal/postgres/model"

// Format 3 is for schemas that earlier releases refuse, and so must not carry on with. It is format 2
// with the fields below, all of them optional.
type plan3 struct {
	plan2
}

func encodePlan3(p *model.Plan) plan3 {
	return plan3{
		plan2: encodePlan2(p),
	}
}

func (p plan3) decode() *model.Plan {
	plan := p.plan2.decode()
	return plan
}
