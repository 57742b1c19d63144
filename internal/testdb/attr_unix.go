//go:build unix

package testdb

import (
	"fmt"
	"os"
	"os/user"
	"syscall"
)

func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// unprivileged returns the attributes of a server that keeps its data in dir.
// Databases refuse to run as root, so root hands dir over to nobody.
func unprivileged(dir string) (*syscall.SysProcAttr, error) {
	attr := ownGroup()
	if os.Geteuid() != 0 {
		return attr, nil
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return nil, err
	}
	var id syscall.Credential
	if _, err := fmt.Sscan(nobody.Uid+" "+nobody.Gid, &id.Uid, &id.Gid); err != nil {
		return nil, fmt.Errorf("read the IDs of user nobody: %w", err)
	}
	attr.Credential = &id
	return attr, os.Chown(dir, int(id.Uid), int(id.Gid))
}
