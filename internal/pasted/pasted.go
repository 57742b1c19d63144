// Package pasted reads IDs as people paste them: from a spreadsheet, a JSON
// array, a database client or a Windows editor.
package pasted

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode"

	xunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/snowkey-go/snowkey/internal/convention"
	"github.com/snowkey-go/snowkey/opaque"
	"github.com/snowkey-go/snowkey/sqltype"
)

var (
	exponentForm = regexp.MustCompile(`^\d+([.,]\d+)?[eE]\+?\d+$`)
	severalParts = regexp.MustCompile(`\d["']?[\s\p{Zs},;|]+\S|\S[\s,;|]+["']?\d`)
	// Rules and the row count around a table from psql or mysql, and a spreadsheet's separator hint.
	decoration = regexp.MustCompile(`^([-+=]{2,}|\(\d+ rows?\)|\d+ rows? in set.*|sep=?)$`)
	// A name with no long number in it, so that a damaged ID is not taken for one.
	headerLike = regexp.MustCompile(`^[\pL_#?](\D|\d{1,2}(\D|$))*$`)
)

// trim removes what may surround an ID.
func trim(s string) string {
	s = strings.TrimFunc(s, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.In(r, unicode.Cf, unicode.Quotation_Mark) ||
			strings.ContainsRune("`,;|[]\x1a", r)
	})
	if rest, ok := strings.CutPrefix(s, `="`); ok { // how a spreadsheet is told to keep text
		return rest
	}
	return s
}

// Parse reads one ID, ignoring the quotes, spaces and separators around it. The
// ID is a number, or a UUID that was sealed with one of package opaque's keys.
func Parse(s string) (sqltype.ID, error) {
	s = trim(s)
	id, err := sqltype.Parse(s)
	switch {
	case err == nil:
		return id, nil
	case errors.Is(err, sqltype.ErrUUID):
		return parseSealed(s)
	case exponentForm.MatchString(s):
		return 0, fmt.Errorf("%s has been rounded by a spreadsheet, and its last digits are lost; "+
			"export it again, and import the column as text", Quote(s))
	case severalParts.MatchString(s):
		return 0, fmt.Errorf("%s has several parts; "+
			"want one ID a line, with no other column and no digit separators", Quote(s))
	case mayBeSecret(s):
		return 0, fmt.Errorf("%s is no ID; want decimal digits or a sealed UUID, one a line", Quote(s))
	}
	return 0, err
}

func parseSealed(s string) (sqltype.ID, error) {
	const ifOld = "if it is from before a migration, look for it in the table's " + convention.LegacyColumn + " column"
	id, err := opaque.Parse(s)
	switch {
	case errors.Is(err, opaque.ErrNoKey):
		return 0, fmt.Errorf("%q: %w; to read a sealed ID, set SNOWKEY_KEYS to the service's keys; %s",
			s, sqltype.ErrUUID, ifOld)
	case err != nil:
		return 0, fmt.Errorf("%q: %w that no key in SNOWKEY_KEYS has sealed; check it for typing errors, "+
			"and list the service's former keys too; %s", s, sqltype.ErrUUID, ifOld)
	case id == opaque.ID{}:
		return 0, fmt.Errorf("%q: %w of zeros, which stands for no ID; it names no row", s, sqltype.ErrUUID)
	}
	return id.Number(), nil
}

// Line is a line that holds an ID, an error or a header.
type Line struct {
	Number int // from 1
	ID     sqltype.ID
	Err    error
	Header string
}

// maxLine bounds memory. No ID is on a longer line.
const maxLine = 4096

// Scan calls visit for each line of r as soon as it has been read, except for
// blank ones, table borders and code fences. The text is UTF-8, or UTF-16 with a byte-order mark.
func Scan(r io.Reader, visit func(Line)) error {
	lines := lineReader{r: bufio.NewReader(transform.NewReader(r, xunicode.BOMOverride(transform.Nop)))}
	first := true
	for number := 1; ; number++ {
		raw, err := lines.next()
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if text := trim(raw); len(raw) > maxLine {
			visit(Line{Number: number, Err: fmt.Errorf("it is longer than %d bytes; want one ID a line", maxLine)})
		} else if text != "" && !decoration.MatchString(text) && !strings.HasPrefix(raw, "```") {
			visit(parseLine(number, text, first))
			first = false
		}
		if err != nil {
			return nil //nolint:nilerr // it is io.EOF
		}
	}
}

func parseLine(number int, text string, first bool) Line {
	id, err := Parse(text)
	// A UUID with few digits looks like a name.
	if first && err != nil && !errors.Is(err, sqltype.ErrUUID) && headerLike.MatchString(text) {
		return Line{Number: number, Header: text}
	}
	return Line{Number: number, ID: id, Err: err}
}

// lineReader splits at LF, CRLF and CR, and never reads ahead to tell which.
type lineReader struct {
	r       *bufio.Reader
	afterCR bool
	line    []byte
}

// next returns a line, cut to just over maxLine bytes.
func (l *lineReader) next() (string, error) {
	for l.line = l.line[:0]; ; {
		c, err := l.r.ReadByte()
		endsCRLF := c == '\n' && l.afterCR
		l.afterCR = c == '\r'
		switch {
		case endsCRLF:
		case err != nil || c == '\n' || c == '\r':
			return string(l.line), err
		case len(l.line) <= maxLine:
			l.line = append(l.line, c)
		}
	}
}
