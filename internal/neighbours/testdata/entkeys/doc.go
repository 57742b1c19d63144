// Package entkeys runs entmixin with each ID type as a key, on real databases.
package entkeys

//go:generate go run generate.go
