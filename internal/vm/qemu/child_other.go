//go:build unix && !linux

package qemu

import "syscall"

// childAttributes keep Ctrl-C from reaching QEMU, which would not wait for its guest.
func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true}
}
