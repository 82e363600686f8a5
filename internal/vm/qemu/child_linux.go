package qemu

import "syscall"

// childAttributes keep Ctrl-C from reaching QEMU, which would not wait for its guest,
// and have the kernel kill QEMU if this process is killed.
func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
