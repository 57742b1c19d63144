package script

import (
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

// pinFunctions has the plan's functions find the tables themselves, whichever views their caller is on.
func (w *writer) pinFunctions() {
	w.alterFunctions(model.Filter(w.plan.Functions, func(f *model.Function) bool { return len(f.Pin) > 0 }))
}

// alterFunctions has every session compile the functions again, and pins those that have lost their pins.
func (w *writer) alterFunctions(functions []*model.Function) {
	if len(functions) == 0 {
		return
	}
	w.Try(sqltext.RenderBlock(templates, "alter_functions", struct {
		Functions []*model.Function
		Mark      string
	}{functions, model.PinMark}))
}

func (w *writer) unpinFunctions() {
	w.Try(sqltext.RenderBlock(templates, "unpin_functions", model.PinMark))
}
