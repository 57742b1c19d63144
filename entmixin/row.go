package entmixin

import (
	"reflect"

	"entgo.io/ent"

	"github.com/snowkey-go/snowkey/sqltype"
)

// keyedRow reads and sets the key of a row that is being created. The generated
// mutation of a schema whose key is a sqltype.ID is one.
type keyedRow interface {
	ID() (id sqltype.ID, isSet bool)
	SetID(id sqltype.ID)
}

// newRow returns the row that m creates, if its key has an ID type.
func newRow(m ent.Mutation) (keyedRow, bool) {
	if !m.Op().Is(ent.OpCreate) {
		return nil, false
	}
	if row, ok := m.(keyedRow); ok {
		return row, true
	}
	// No interface can name the methods of a type that the user declares.
	mutation := reflect.ValueOf(m)
	get, set := mutation.MethodByName("ID"), mutation.MethodByName("SetID")
	if !get.IsValid() || !set.IsValid() || set.Type().NumIn() != 1 {
		return nil, false
	}
	idType, ok := idTypeOf(set.Type().In(0))
	return reflectedRow{idType: idType, get: get, set: set}, ok
}

// reflectedRow is the keyedRow of every other ID type.
type reflectedRow struct {
	idType   idType
	get, set reflect.Value // the mutation's methods ID and SetID
}

func (r reflectedRow) ID() (id sqltype.ID, isSet bool) {
	results := r.get.Call(nil)
	return r.idType.number(results[0]), results[1].Bool()
}

func (r reflectedRow) SetID(id sqltype.ID) {
	r.set.Call([]reflect.Value{r.idType.withNumber(id)})
}
