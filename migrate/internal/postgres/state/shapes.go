package state

import "github.com/snowkey-go/snowkey/migrate/internal/postgres/model"

// swapVerbs begin the name of the step that gives a part a shape. In format 1 every part was swapped
// at once, and the verb stood alone.
var swapVerbs = map[model.Shape]string{model.Bigint: "swap", model.UUID: "unswap"}

// SwapSteps returns the names of the steps that give the parts a shape.
func SwapSteps(parts []model.ObjectID, to model.Shape) []string {
	return each(parts, func(part model.ObjectID) string { return swapStep(part, to) })
}

func swapStep(part model.ObjectID, to model.Shape) string {
	return swapVerbs[to] + " " + objectKey(part)
}

// WasSwapped reports whether a swap has given a part the shape, even if another has since undone that.
func (st *State) WasSwapped(part model.ObjectID, to model.Shape) bool {
	return st.Done(swapVerbs[to]) || st.Done(swapStep(part, to))
}

// ShapeOf returns the shape that a part has now.
func (st *State) ShapeOf(part model.ObjectID) model.Shape {
	if st.WasSwapped(part, model.Bigint) && !st.WasSwapped(part, model.UUID) {
		return model.Bigint
	}
	return model.UUID
}
