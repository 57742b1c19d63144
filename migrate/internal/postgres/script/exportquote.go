package script

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

// longestLine is the most characters that embedText leaves on a line. Migration tools read lines into
// buffers of a fixed size.
const longestLine = 4000

// embedText quotes a text so that it comes unchanged through the tools that read a file line by line.
// It stays readable unless they would split it, trim it, or take a part of it for an annotation.
func embedText(text string) string {
	isLong := func(line string) bool { return len(line) > longestLine }
	isPlain := !strings.Contains(text, "\r") && !gooseAnnotation.MatchString(text)
	if isPlain && !slices.ContainsFunc(strings.Split(text, "\n"), isLong) {
		return sqltext.Dollar(text)
	}
	escape := strings.NewReplacer(`\`, `\\`, `'`, `''`, "\n", `\n`, "\r", `\r`)
	var lines []string
	for line := range slices.Chunk([]rune(text), longestLine) {
		lines = append(lines, "'"+escape.Replace(string(line))+"'")
	}
	return "E" + strings.Join(lines, "\n")
}

func embedAll(texts []string) []string {
	literals := make([]string, len(texts))
	for i, text := range texts {
		literals[i] = embedText(text)
	}
	return literals
}

// embedJSON quotes a list as JSON, with an item on each line.
func embedJSON[Item any](items []Item) (string, error) {
	var lines []string
	for _, item := range items {
		line, err := json.Marshal(item)
		if err != nil {
			return "", err
		}
		lines = append(lines, "\n        "+string(line))
	}
	return embedText("[" + strings.Join(lines, ",") + "\n    ]"), nil
}
