// Package entgql serves two ent graphs through entgql and gqlgen: one whose keys
// are sqltype.IDs, and one whose keys are opaque.IDs.
package entgql

//go:generate go run generate.go
