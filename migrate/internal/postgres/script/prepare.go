package script

import (
	"reflect"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

// Prepare returns the step that publishes the UUID views. It changes only those that differ from what
// an earlier plan published.
func Prepare(p, earlier *model.Plan) (Step, error) {
	step := Step{Name: StepPrepare, Title: "publish the UUID views", Slots: slotsToCreateView * len(p.Tables)}
	unchanged := map[model.Name]bool{}
	if earlier != nil {
		for _, was := range earlier.Tables {
			t := p.Table(was.Name)
			unchanged[was.Name] = t != nil && reflect.DeepEqual(tableView(t, model.UUID), tableView(was, model.UUID))
			if !unchanged[was.Name] {
				step.Views = append(step.Views, was.In(model.UUID))
			}
		}
	}
	w := &writer{plan: p}
	w.createSchemas(model.UUID)
	w.dropViews(step.Views...)
	for _, t := range p.Tables {
		if !unchanged[t.Name] {
			w.publishView(tableView(t, model.UUID))
		}
	}
	w.pinFunctions()
	var err error
	step.SQL, err = w.Result()
	return step, err
}
