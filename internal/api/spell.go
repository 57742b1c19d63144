package main

import (
	"fmt"
	"go/token"
	"go/types"
	"reflect"
	"strings"
)

func (l *lister) shortPath(pkg *types.Package) string {
	return strings.TrimPrefix(pkg.Path(), l.module+"/")
}

func (l *lister) spell(t types.Type) string {
	return types.TypeString(withoutParamNames(t), func(pkg *types.Package) string {
		if pkg == l.pkg {
			return ""
		}
		return l.shortPath(pkg)
	})
}

func (l *lister) spellFunc(f *types.Func) string {
	signature := strings.TrimPrefix(l.spell(f.Signature()), "func")
	return f.Name() + l.spellTypeParams(f.Signature().TypeParams()) + signature
}

func (l *lister) spellTypeParams(list *types.TypeParamList) string {
	if list.Len() == 0 {
		return ""
	}
	var params []string
	for param := range list.TypeParams() {
		params = append(params, param.Obj().Name()+" "+l.spellConstraint(param.Constraint()))
	}
	return "[" + strings.Join(params, ", ") + "]"
}

// spellConstraint spells out a constraint that has no lines of its own.
func (l *lister) spellConstraint(constraint types.Type) string {
	if named, ok := constraint.(*types.Named); ok && named.Obj().Pkg() == l.pkg && !named.Obj().Exported() {
		return l.spell(named.Underlying())
	}
	return l.spell(constraint)
}

// spellField gives the JSON tag too, because the JSON is a promise as well.
func (l *lister) spellField(field *types.Var, tag reflect.StructTag) string {
	text := field.Name() + " " + l.spell(field.Type())
	if field.Embedded() {
		text = "embedded " + l.spell(field.Type())
	}
	if json, ok := tag.Lookup("json"); ok {
		text += fmt.Sprintf(" `json:%q`", json)
	}
	return text
}

// spellInterface names every method on one line, so that adding one changes
// the line: it breaks those who implement the interface.
func (l *lister) spellInterface(i *types.Interface) string {
	if !i.IsMethodSet() {
		return l.spell(i)
	}
	var names []string
	for method := range i.Methods() {
		if !method.Exported() {
			return "interface, which only its package can implement"
		}
		names = append(names, method.Name())
	}
	return "interface { " + strings.Join(names, ", ") + " }"
}

// withoutParamNames lets a parameter be renamed, which breaks nobody.
func withoutParamNames(t types.Type) types.Type {
	signature, ok := t.(*types.Signature)
	if !ok {
		return t
	}
	params, results := unnamed(signature.Params()), unnamed(signature.Results())
	return types.NewSignatureType(nil, nil, nil, params, results, signature.Variadic())
}

func unnamed(tuple *types.Tuple) *types.Tuple {
	var params []*types.Var
	for param := range tuple.Variables() {
		params = append(params, types.NewParam(token.NoPos, nil, "", withoutParamNames(param.Type())))
	}
	return types.NewTuple(params...)
}
