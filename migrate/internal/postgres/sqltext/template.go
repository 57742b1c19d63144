package sqltext

import (
	"fmt"
	"io/fs"
	"strings"
	"text/template"
)

// Templates are SQL files that quote their own values, with these functions:
//
//	{{ident .Name}}     a name
//	{{idents .Names}}   names, joined by commas
//	{{literal .Text}}   a value
//	{{literals .Texts}} values, joined by commas
//	{{dollar .Body}}    a body of code
type Templates struct {
	parsed *template.Template
	err    error
}

// ParseTemplates reads the files sql/*.sql. A fault in any of them is the error of every Render.
func ParseTemplates(files fs.FS) Templates {
	quoting := template.FuncMap{
		"ident": Ident, "idents": Idents, "literal": Literal, "literals": Literals, "dollar": Dollar,
	}
	parsed, err := template.New("").Funcs(quoting).Option("missingkey=error").ParseFS(files, "sql/*.sql")
	return Templates{parsed, err}
}

// Render fills in the template sql/<name>.sql, and leaves out its last semicolon.
func Render[Data any](templates Templates, name string, data Data) (string, error) {
	var sql strings.Builder
	err := templates.err
	if err == nil {
		err = templates.parsed.ExecuteTemplate(&sql, name+".sql", data)
	}
	if err != nil {
		return "", fmt.Errorf("a fault in Snowkey, found before its SQL was run: %w", err)
	}
	return strings.TrimSuffix(strings.TrimSpace(sql.String()), ";"), nil
}

// RenderBlock is Render for a template that holds PL/pgSQL. It returns a DO statement.
func RenderBlock[Data any](templates Templates, name string, data Data) (string, error) {
	body, err := Render(templates, name, data)
	return "DO " + Dollar("\n"+body+"\n"), err
}
