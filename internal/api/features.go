package main

import (
	"fmt"
	"go/types"
	"reflect"
	"slices"
)

// A lister writes one line for each thing in a package that users can rely on.
// An incompatible change must alter or drop a line.
type lister struct {
	module string
	pkg    *types.Package
	lines  []string
}

func packageFeatures(module string, pkg *types.Package) []string {
	l := &lister{module: module, pkg: pkg}
	for _, name := range pkg.Scope().Names() {
		if object := pkg.Scope().Lookup(name); object.Exported() {
			l.object(object)
		}
	}
	return l.lines
}

func (l *lister) add(format string, args ...any) {
	l.lines = append(l.lines, "pkg "+l.shortPath(l.pkg)+", "+fmt.Sprintf(format, args...))
}

func (l *lister) object(object types.Object) {
	switch object := object.(type) {
	case *types.Const:
		l.add("const %s %s = %s", object.Name(), l.spell(object.Type()), object.Val().ExactString())
	case *types.Var:
		l.add("var %s %s", object.Name(), l.spell(object.Type()))
	case *types.Func:
		l.add("func %s", l.spellFunc(object))
	case *types.TypeName:
		l.typeName(object)
	}
}

// typeName lists an alias's members too, because its target may be internal.
func (l *lister) typeName(object *types.TypeName) {
	t, name := object.Type(), object.Name()
	if generic, ok := t.(interface{ TypeParams() *types.TypeParamList }); ok {
		name += l.spellTypeParams(generic.TypeParams())
	}
	if object.IsAlias() {
		l.add("type %s = %s", name, l.spell(types.Unalias(t)))
	}
	switch underlying := t.Underlying().(type) {
	case *types.Struct:
		l.add("type %s struct", name)
		if types.Comparable(t) {
			l.add("type %s struct, comparable", name)
		}
		l.fields(name, underlying, nil)
	case *types.Interface:
		l.add("type %s %s", name, l.spellInterface(underlying))
	default:
		l.add("type %s %s", name, l.spell(underlying))
	}
	l.methods(name, t)
}

// fields lists promoted fields too. The structs in outer embed s, which may embed them in turn.
func (l *lister) fields(name string, s *types.Struct, outer []*types.Struct) {
	if slices.Contains(outer, s) {
		return
	}
	for i := range s.NumFields() {
		field := s.Field(i)
		if field.Exported() {
			l.add("type %s struct, %s", name, l.spellField(field, reflect.StructTag(s.Tag(i))))
		}
		if inner, ok := pointee(field.Type()).Underlying().(*types.Struct); ok && field.Embedded() {
			l.fields(name, inner, append(outer, s))
		}
	}
}

func (l *lister) methods(name string, t types.Type) {
	onValue := types.NewMethodSet(t)
	all := types.NewMethodSet(types.NewPointer(t))
	if types.IsInterface(t) {
		all = onValue
	}
	for selection := range all.Methods() {
		method := selection.Obj().(*types.Func)
		if !method.Exported() {
			continue
		}
		receiver := name
		if onValue.Lookup(nil, method.Name()) == nil {
			receiver = "*" + name
		}
		l.add("method (%s) %s", receiver, l.spellFunc(method))
	}
}

func pointee(t types.Type) types.Type {
	if pointer, ok := t.(*types.Pointer); ok {
		return pointer.Elem()
	}
	return t
}
