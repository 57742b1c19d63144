// Package entapi checks what entoas and entproto generate from the mixins.
package entapi

//go:generate go run generate.go
