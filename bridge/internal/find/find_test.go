package find

import (
	"encoding/json"
	"iter"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"testing"
)

const uuid = "0b9c1a0e-6d5f-4c57-9d1b-3f1f5a3c2e10"

func isKept(field string) bool { return field == "kept" }

// marked returns text with an @ in place of each value.
func marked(text string, values iter.Seq[Value]) string {
	for _, v := range slices.Backward(slices.Collect(values)) {
		text = text[:v.Start] + "@" + text[v.End:]
	}
	return text
}

// In these cases, @ is a UUID that must be found and # one that must not.
func check(t *testing.T, in func(string) iter.Seq[Value], cases ...string) {
	t.Helper()
	for _, c := range cases {
		for _, spelling := range []string{uuid, strings.ToUpper(uuid)} {
			want := strings.ReplaceAll(c, "#", spelling)
			text := strings.ReplaceAll(want, "@", spelling)
			if got := marked(text, in(text)); got != want {
				t.Errorf("got  %s\nwant %s", got, want)
			}
		}
	}
}

func TestInPath(t *testing.T) {
	check(t, InPath, "", "/", "/@", "/users/@/posts/@/", "/a%2Fb/@", "/#.json", "/x#", "/a%2F#", "/%zz/@")
}

func TestInForm(t *testing.T) {
	check(t, func(s string) iter.Seq[Value] { return InForm(s, isKept) },
		"", "&=&", "id=@", "a=1&id=@&id=@&b", "ids=@,@", "ids=@%2C@%2c@", "ids=me,@,",
		"@=on", "qty[@]=1", "a%5B@%5D%5B@%5D=@", "kept[#]=#",
		"filter%5Bowner%5D=@",
		"q=see+#", "q=see%20this,#", "q=thanks,+#", "q=#%0A", "next=%2Fusers%2F#", "q=%zz,#", "q=a=#",
		"kept=#", "kept=#,#&id=@", "kept%5B%5D=#", "filter[kept]=#")
}

func TestInHeader(t *testing.T) { check(t, InHeader, "", "@", "@, @ ,@", "Bearer #") }

func TestInJSON(t *testing.T) {
	check(t, func(s string) iter.Seq[Value] { return InJSON(s, isKept) },
		``, `"@"`, `{"id":"@"}`, `{"@" : ["@", {"a":"@"}]}`, "{\"a\":\"@\"}\n{\"a\":\"@\"}\n", `["\\", "@"]`, `["@", "#`,
		`{"text":"see #"}`, `{"text":"# "}`, `{"text":"say \"#\""}`, `{"text":"{\"id\":\"#\"}"}`, `{"text":"#,#"}`,
		`{"kept":"#","id":"@"}`, `{"kept" : ["#",{"id":"#"},"#"], "id":"@"}`, `[{"kept":"#"},"@"]`, `["kept","@"]`,
		`{"a":"kept","id":"@"}`, `{"\u006bept":"#"}`, `{"kept":{"a":"},","b":"#"},"id":"@"}`, `{"kept":null,"id":"@"}`)
}

func TestAnywhere(t *testing.T) { check(t, Anywhere, "", `W/"@-v3", "a@@"`) }

func TestOtherSpellingsAreFound(t *testing.T) {
	inURL, inJSON := "%30"+uuid[1:], `\u0030`+uuid[1:]
	for want, values := range map[Value]iter.Seq[Value]{
		{1, 39, uuid}: InPath("/" + inURL),
		{2, 40, uuid}: InForm("a="+inURL, isKept),
		{1, 33, uuid}: InPath("/" + strings.ReplaceAll(uuid, "-", "")),
		{2, 44, uuid}: InForm("a=%7B"+uuid+"%7D", isKept),
		{1, 46, uuid}: InJSON(`"urn:uuid:`+uuid+`"`, isKept),
		{2, 43, uuid}: InJSON(`["`+inJSON+`"]`, isKept),
	} {
		if got := slices.Collect(values); len(got) != 1 || got[0] != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

// markDecoded does to a decoded value what marked must do to its text.
func markDecoded(v any) any {
	switch v := v.(type) {
	case string:
		if _, ok := asValue(0, 0, v); ok {
			return "@"
		}
	case []any:
		for i := range v {
			v[i] = markDecoded(v[i])
		}
	}
	return v
}

// tokens returns all that encoding/json sees in a body, in order.
func tokens(body string) (all []any) {
	for decoder := json.NewDecoder(strings.NewReader(body)); ; {
		token, err := decoder.Token()
		if err != nil {
			return all
		}
		all = append(all, token)
	}
}

func FuzzInJSON(f *testing.F) {
	for _, seed := range []string{`{"U":["U","a U",{"b\"":"U\\"}]}`, `"\u0030` + uuid[1:] + `"`, `["\\","U"`} {
		f.Add(strings.ReplaceAll(seed, "U", uuid))
	}
	f.Fuzz(func(t *testing.T, body string) {
		got := marked(body, InJSON(body, func(string) bool { return false }))
		if want := markDecoded(tokens(body)); json.Valid([]byte(body)) && !reflect.DeepEqual(any(tokens(got)), want) {
			t.Errorf("%q became %q", body, got)
		}
	})
}

// Whatever is found is a whole name, value or item to net/url too.
func FuzzInForm(f *testing.F) {
	for _, seed := range []string{"a=U&U=b", "a=U%2CU,b", "a=%252CU", "a=+U"} {
		f.Add(strings.ReplaceAll(seed, "U", uuid))
	}
	f.Fuzz(func(t *testing.T, form string) {
		found := slices.Collect(InForm(form, isKept))
		fields, err := url.ParseQuery(form)
		if err != nil {
			return
		}
		var whole []string
		for name, values := range fields {
			whole = append(whole, strings.FieldsFunc(name, func(r rune) bool { return r == '[' || r == ']' })...)
			whole = append(whole, strings.Split(strings.Join(values, ","), ",")...)
		}
		for _, v := range found {
			decoded, _ := url.QueryUnescape(form[v.Start:v.End])
			if same, _ := asValue(v.Start, v.End, decoded); same != v || !slices.Contains(whole, decoded) {
				t.Errorf("%v in %q", v, form)
			}
		}
	})
}
