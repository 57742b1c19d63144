//go:build outside

package outside

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// block is a fenced block of a page, or a hidden one of Go.
type block struct {
	page, section, language, text string
	line                          int // of the text's first line
}

// skippedGo is the language of a Go block that needs a library which Snowkey does not.
const skippedGo = "skipped go"

var packageClause = regexp.MustCompile(`\A(\s*//.*\n)*\s*package \w+`)

func (b block) isFile() bool { return b.language == "go" && packageClause.MatchString(b.text) }

func readBlocks(t *testing.T, page string) []block {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(root, page))
	if err != nil {
		t.Fatal(err)
	}
	return parseBlocks(page, string(data))
}

func parseBlocks(page, markdown string) []block {
	var (
		blocks  []block
		current = block{page: page}
		closer  string // ends the open block
		skip    bool
	)
	for i, line := range strings.Split(markdown, "\n") {
		switch trimmed := strings.TrimSpace(line); {
		case closer != "" && trimmed == closer:
			if skip { // so that TestDocs passes over it
				current.language = skippedGo
			}
			blocks = append(blocks, current)
			closer, skip, current.text = "", false, ""
		case closer != "":
			current.text += line + "\n"
		case strings.HasPrefix(trimmed, "```"):
			closer, current.language, current.line = "```", trimmed[3:], i+2
		case trimmed == "<!-- go":
			closer, current.language, current.line = "-->", "go", i+2
		case strings.HasPrefix(trimmed, "<!-- go skip: "):
			skip = true
		case strings.HasPrefix(trimmed, "#"):
			current.section = strings.TrimLeft(trimmed, "# ")
		}
	}
	if closer != "" { // a block runs to the end of the page if nothing closes it
		blocks = append(blocks, current)
	}
	return blocks
}
