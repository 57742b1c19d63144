package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"testing"
)

func featuresOf(t *testing.T, source string) []string {
	t.Helper()
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "p.go", "package p; "+source, 0)
	if err != nil {
		t.Fatal(err)
	}
	pkg, err := new(types.Config).Check("example.com/p", fset, []*ast.File{file}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return packageFeatures("example.com", pkg)
}

type change struct{ before, after string }

func (c change) lostLines(t *testing.T) []string {
	t.Helper()
	return without(featuresOf(t, c.before), featuresOf(t, c.after))
}

func TestIncompatibleChangesLoseALine(t *testing.T) {
	for _, c := range []change{
		{"func F() {}", "func f() {}"},
		{"func F(int) {}", "func F(int, ...string) {}"},
		{"func F[T any](T) {}", "func F[T comparable](T) {}"},
		{"type c interface{ ~int | ~uint }; func F[T c]() {}", "type c interface{ ~int }; func F[T c]() {}"},
		{"const C = 1", "const C = 2"},
		{"const C = 1", "const C int = 1"},
		{"var V int", "var V int64"},
		{"type T int", "type T int64"},
		{"type T = int", "type T int"},
		{"type T interface{ A() }", "type T interface{ A(); B() }"},
		{"type T interface{ A() }", "type T interface{ A(); b() }"},
		{"type T interface{ A() }", "type T interface{ A(int) }"},
		{"type T interface{ ~int | ~uint }", "type T interface{ ~int }"},
		{"type T struct{ a int }", "type T struct{ a []int }"},
		{"type T struct{ A int }", "type T struct{ A uint }"},
		{"type T struct{ A int `json:\"a\"` }", "type T struct{ A int `json:\"b\"` }"},
		{"type T struct{ *e }; type e struct{ A int; *e }", "type T struct{ *e }; type e struct{ *e }"},
		{"type T struct{ e }; type e int; func (e) M() {}", "type T struct{ e }; type e int"},
		{"type T int; func (T) M() {}", "type T int; func (*T) M() {}"},
		{"type T = t; type t int; func (*t) M() {}", "type T = t; type t int"},
	} {
		if len(c.lostLines(t)) == 0 {
			t.Errorf("%s became %s, and no line was lost", c.before, c.after)
		}
	}
}

func TestCompatibleChangesLoseNoLine(t *testing.T) {
	for _, c := range []change{
		{"func F(a int, f func(b int)) (n int) { return }", "func F(x int, g func(y int)) int { return 0 }"},
		{"type T struct{ A, b int }", "type T struct{ A, B, c int }"},
		{"type T struct{ a []int }", "type T struct{ a int }"},
		{"type T int; func (T) m() {}", "type T int; func (T) M() {}"},
		{"type T interface{ a() }", "type T interface{ a(); B() }"},
	} {
		if lost := c.lostLines(t); len(lost) > 0 {
			t.Errorf("%s became %s, and lost %q", c.before, c.after, lost)
		}
	}
}

func TestLinesReadLikeDeclarations(t *testing.T) {
	got := featuresOf(t, "const C = 1; type T struct{ A int }; func (t *T) M(names ...string) error { return nil }")
	want := []string{
		"pkg p, const C untyped int = 1",
		"pkg p, type T struct",
		"pkg p, type T struct, comparable",
		"pkg p, type T struct, A int",
		"pkg p, method (*T) M(...string) error",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
