//go:build !unix

package testdb

import (
	"errors"
	"syscall"
)

func ownGroup() *syscall.SysProcAttr { return nil }

func unprivileged(string) (*syscall.SysProcAttr, error) {
	return nil, errors.New("local servers need a Unix system: start Docker, or give a DSN")
}
