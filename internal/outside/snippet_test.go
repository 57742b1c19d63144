//go:build outside

package outside

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// body names the function that holds a block's statements.
const body = "statementsOfTheBlock"

// tolerated matches what is an error in a file but not in an excerpt.
var tolerated = regexp.MustCompile(`declared and not used|imported (as \w+ )?and not used|` +
	`^too many return values[\s\S]*want \((any|interface\{\})\)`)

// pageChecker type-checks the blocks of one page, in order.
type pageChecker struct {
	*library
	declared map[string]types.Object // by the blocks so far
	imported map[string]string       // path by name
}

func (p *pageChecker) check(b block) error {
	source := fmt.Sprintf("//line %s:%d\n%s", b.page, b.line, b.text)
	if !b.isFile() {
		source = asFile(b)
	}
	file, err := parser.ParseFile(p.fset, "", source, parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	// Every block has the same path, so that unexported fields carry over.
	pkg := types.NewPackage("page", file.Name.Name)
	if !b.isFile() {
		p.inherit(pkg, file)
	}

	var errs []error
	config := types.Config{Importer: p, Error: func(err error) {
		if typeErr, ok := errors.AsType[types.Error](err); !ok || b.isFile() || !tolerated.MatchString(typeErr.Msg) {
			errs = append(errs, err)
		}
	}}
	_ = types.NewChecker(&config, p.fset, pkg, nil).Files([]*ast.File{file}) // errs has them all

	p.remember(pkg.Scope())
	if statements, ok := pkg.Scope().Lookup(body).(*types.Func); ok {
		p.remember(statements.Scope())
	}
	return errors.Join(errs...)
}

func (p *pageChecker) remember(scope *types.Scope) {
	for _, name := range scope.Names() {
		if name != body && name != "main" {
			p.declared[name] = scope.Lookup(name)
		}
	}
}

// inherit gives file the names of earlier blocks, and the imports that it lacks.
func (p *pageChecker) inherit(pkg *types.Package, file *ast.File) {
	own := topLevelNames(file)
	for _, spec := range file.Imports {
		path := strings.Trim(spec.Path.Value, `"`)
		if spec.Name != nil {
			own[spec.Name.Name], p.imported[spec.Name.Name] = true, path
		} else if imported, err := p.Import(path); err == nil { // the checker reports the error
			own[imported.Name()], p.imported[imported.Name()] = true, path
		}
	}
	for name, object := range p.declared {
		if !own[name] {
			pkg.Scope().Insert(object)
		}
	}

	for _, declaration := range file.Decls {
		if f, ok := declaration.(*ast.FuncDecl); ok && f.Recv.NumFields() == 1 {
			receiver := strings.TrimPrefix(types.ExprString(f.Recv.List[0].Type), "*")
			if !own[receiver] && p.declared[receiver] != nil {
				detach(f)
			}
		}
	}

	selectors := map[string][]string{}
	for node := range ast.Preorder(file) {
		if s, ok := node.(*ast.SelectorExpr); ok {
			if x, ok := s.X.(*ast.Ident); ok && !own[x.Name] && p.declared[x.Name] == nil {
				selectors[x.Name] = append(selectors[x.Name], s.Sel.Name)
			}
		}
	}
	imports := &ast.GenDecl{Tok: token.IMPORT}
	for _, name := range slices.Sorted(maps.Keys(selectors)) {
		if path := p.bestPackage(p.imported[name], name, selectors[name]); path != "" {
			imports.Specs = append(imports.Specs, &ast.ImportSpec{
				Name: ast.NewIdent(name),
				Path: &ast.BasicLit{Kind: token.STRING, Value: `"` + path + `"`},
			})
		}
	}
	file.Decls = slices.Insert(file.Decls, 0, ast.Decl(imports))
}

// detach turns a method into a function. Each block is a package of its own, so
// a type from an earlier block can gain no methods.
func detach(method *ast.FuncDecl) {
	params := method.Type.Params
	params.List = slices.Concat(method.Recv.List, params.List)
	for _, param := range params.List {
		if param.Names == nil {
			param.Names = []*ast.Ident{ast.NewIdent("_")}
		}
	}
	method.Recv, method.Name.Name = nil, "_"
}

func topLevelNames(file *ast.File) map[string]bool {
	names := map[string]bool{}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.File, *ast.GenDecl:
			return true
		case *ast.FuncDecl:
			if node.Recv == nil {
				names[node.Name.Name] = true
			}
		case *ast.TypeSpec:
			names[node.Name.Name] = true
		case *ast.ValueSpec:
			for _, name := range node.Names {
				names[name.Name] = true
			}
		}
		return false
	})
	return names
}

// asFile puts a block's declarations at the top level and its statements in a function.
func asFile(b block) string {
	parts := split(b)
	hasFunc := slices.ContainsFunc(parts, func(p part) bool { return p.first == token.FUNC })
	var imports, declarations, statements string
	for _, p := range parts {
		switch {
		case p.first == token.IMPORT:
			imports += p.text
		case p.first == token.FUNC, p.first == token.TYPE, p.first == token.CONST, p.first == token.VAR && hasFunc:
			declarations += p.text
		default:
			statements += p.text
		}
	}
	return fmt.Sprintf("package page\n%s%sfunc %s() (_ any) {\n%sreturn\n}\n", imports, declarations, body, statements)
}

// part is one top-level declaration or statement.
type part struct {
	first token.Token
	text  string
}

func split(b block) []part {
	file := token.NewFileSet().AddFile("", -1, len(b.text))
	var s scanner.Scanner
	s.Init(file, []byte(b.text), nil, 0)
	var (
		parts        []part
		first        token.Token
		start, depth int
	)
	for {
		pos, tok, literal := s.Scan()
		if first == token.ILLEGAL {
			first, start = tok, file.Offset(pos)
		}
		switch {
		case tok == token.LPAREN, tok == token.LBRACE, tok == token.LBRACK:
			depth++
		case tok == token.RPAREN, tok == token.RBRACE, tok == token.RBRACK:
			depth--
		case tok == token.EOF, tok == token.SEMICOLON && literal == "\n" && depth == 0:
			line := b.line + strings.Count(b.text[:start], "\n")
			parts = append(parts, part{first, fmt.Sprintf("//line %s:%d\n%s\n", b.page, line, b.text[start:file.Offset(pos)])})
			first = token.ILLEGAL
		}
		if tok == token.EOF {
			return parts
		}
	}
}
