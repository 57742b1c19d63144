package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"os"
	"regexp"
	"strconv"

	"github.com/spf13/pflag"

	"github.com/snowkey-go/snowkey/core"
)

// addDSNFlag adds --dsn, and returns the function that gives its value.
func addDSNFlag(flags *pflag.FlagSet) func() (string, error) {
	// $DATABASE_URL is not the flag's default, because help prints defaults.
	value := flags.String("dsn", "", "the database's connection string (default $DATABASE_URL)")
	return func() (string, error) {
		if flags.Changed("dsn") && *value == "" {
			return "", errors.New("--dsn is empty; give a connection string, or leave it out to use $DATABASE_URL")
		}
		if dsn := cmp.Or(*value, os.Getenv("DATABASE_URL")); dsn != "" {
			return dsn, nil
		}
		return "", errNoDatabase
	}
}

var errNoDatabase = errors.New("no database given; pass --dsn or set DATABASE_URL")

func addJSONFlag(flags *pflag.FlagSet) *bool {
	return flags.Bool("json", false, "print JSON")
}

func addLayoutFlag(flags *pflag.FlagSet) *core.Layout {
	value := new(layoutValue)
	flags.Var(value, "layout",
		"default, twitter, discord, sonyflake, or a list such as epoch=2024-01-01,time=41,node=10,seq=12")
	return &value.Layout
}

type layoutValue struct{ core.Layout }

func (v *layoutValue) Set(text string) error { return v.UnmarshalText([]byte(text)) }
func (*layoutValue) Type() string            { return "layout" }

// String is empty for the default layout, which keeps it out of the help.
func (v *layoutValue) String() string {
	if v.Layout == (core.Layout{}) {
		return ""
	}
	return v.Layout.String()
}

// intValue is an integer flag in which 010 is ten. The flag package would read it as octal.
type intValue int

var leadingZeros = regexp.MustCompile(`^([+-]?)0[0_]*(\d)`)

func (v *intValue) Set(text string) error {
	n, err := strconv.ParseInt(leadingZeros.ReplaceAllString(text, "$1$2"), 0, strconv.IntSize)
	if errors.Is(err, strconv.ErrRange) {
		return errors.New("the number is out of range")
	}
	if err != nil {
		return errors.New("want a whole number, such as 10")
	}
	*v = intValue(n)
	return nil
}

func (v *intValue) String() string { return strconv.Itoa(int(*v)) }
func (*intValue) Type() string     { return "int" }

// writeJSON prints a report as one indented JSON value.
func writeJSON(w io.Writer, report any) error {
	enc := json.NewEncoder(w)
	enc.SetIndent("", "  ")
	enc.SetEscapeHTML(false)
	return enc.Encode(report)
}
