// Package tool finds the programs that the project drives, and says how to install a program that is missing.
package tool

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
)

// A Tool is a program on the PATH.
type Tool struct {
	Name, Program string
	linux, macOS  string // the commands that install the tool
}

const installOps = "curl https://ops.city/get.sh -sSfL | sh"

var (
	QEMU  = Tool{"QEMU", "qemu-system-x86_64", "sudo apt-get install qemu-system-x86", "brew install qemu"}
	Ops   = Tool{"ops", "ops", installOps, installOps}
	Nomad = Tool{"Nomad", "nomad", "micromamba install -c conda-forge nomad", "brew install hashicorp/tap/nomad"}

	QEMUArm = Tool{"QEMU for arm64", "qemu-system-aarch64", "sudo apt-get install qemu-system-arm", "brew install qemu"}

	Traefik   = Tool{"Traefik", "traefik", "micromamba install -c conda-forge traefik", "brew install traefik"}
	Registry  = Tool{"a registry", "docker-registry", "sudo apt-get install docker-registry", "nothing, since Homebrew has none"}
	Skopeo    = Tool{"skopeo", "skopeo", "sudo apt-get install skopeo", "brew install skopeo"}
	Systemd   = Tool{"systemd", "systemd-analyze", "sudo apt-get install systemd", "nothing, since it runs only on Linux"}
	PDFToText = Tool{"pdftotext", "pdftotext", "sudo apt-get install poppler-utils", "brew install poppler"}
	Pandoc    = Tool{"pandoc", "pandoc", "sudo apt-get install pandoc", "brew install pandoc"}
	Chromium  = Tool{"Chromium", "chromium", "sudo apt-get install chromium", "brew install chromium"}
	SQLite    = Tool{"SQLite", "sqlite3", "sudo apt-get install sqlite3", "brew install sqlite"}
)

// Install returns the command that installs the tool on this system.
func (t Tool) Install() string {
	if runtime.GOOS == "darwin" {
		return t.macOS
	}
	return t.linux
}

// Find returns the program's path, or an error that says how to install it.
func (t Tool) Find() (string, error) {
	path, err := exec.LookPath(t.Program)
	if home, homeErr := os.UserHomeDir(); err != nil && homeErr == nil && t == Ops {
		// The installer of ops uses this folder, which is not on the PATH until the next shell.
		path, err = exec.LookPath(filepath.Join(home, ".ops", "bin", t.Program))
	}
	if err != nil {
		return "", fmt.Errorf("%s is not installed (no %s on the PATH); install it with: %s", t.Name, t.Program, t.Install())
	}
	return path, nil
}

// BesideCommand returns the path of a file that is installed beside this program. A link to the program is followed.
func BesideCommand(name string) (string, error) {
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	return filepath.Join(filepath.Dir(self), name), err
}

// CommandLine returns a command's arguments as one line, for an error message.
func CommandLine(cmd *exec.Cmd) string {
	words := make([]string, len(cmd.Args))
	for i, arg := range cmd.Args {
		words[i] = arg
		if arg == "" || strings.ContainsAny(arg, " \t\n\"'") {
			words[i] = strconv.Quote(arg)
		}
	}
	return strings.Join(words, " ")
}
