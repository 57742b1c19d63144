package sqltext

import (
	"testing"
	"testing/fstest"
)

func templateOf(text string) Templates {
	return ParseTemplates(fstest.MapFS{"sql/t.sql": {Data: []byte(text)}})
}

func TestTemplatesQuoteForThemselves(t *testing.T) {
	data := struct{ Name string }{`it's "$snowkey$"`}
	got, err := RenderBlock(templateOf("{{ident .Name}} {{literal .Name}};\n"), "t", data)
	const want = "DO $snowkey_$\n" + `"it's ""$snowkey$""" 'it''s "$snowkey$"'` + "\n$snowkey_$"
	if err != nil || got != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func TestAFaultyTemplateGivesNoSQL(t *testing.T) {
	for _, text := range []string{"{{.Missing}}", "{{if}}", "{{ident 1}}", `{{template "other"}}`} {
		var sql Statements
		sql.Add("SELECT 1")
		sql.Try(Render(templateOf(text), "t", struct{}{}))
		sql.TryAll([]string{"SELECT 2"}, nil)
		if got, err := sql.Result(); got != nil || err == nil {
			t.Errorf("%s gave %q, %v", text, got, err)
		}
	}
}
