package image

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/unikernel-fabric/summarizer/agent/token"
	"github.com/unikernel-fabric/summarizer/internal/vm/imagefile"
	"github.com/unikernel-fabric/summarizer/manifest"
)

// Settings are the choices about one image that its manifest leaves open.
type Settings struct {
	// Env is added to the guest's environment. Anyone who has the image can read it.
	Env map[string]string
	// DHCP has the guest ask for its address, as on a bridge or in a cloud. Otherwise it has the fixed
	// address and gateway of QEMU's user-mode network, which the Nomad job needs: when that network
	// is closed, its DHCP names no gateway, and the guest can answer only the host's loopback.
	DHCP bool
}

var variableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// check refuses an environment that would give an image that does not serve.
func (s Settings) check() error {
	for name, value := range s.Env {
		switch {
		case !variableName.MatchString(name):
			return fmt.Errorf("%.40q is not the name of an environment variable", name)
		case !utf8.ValidString(value) || strings.Contains(value, "\x00"):
			return fmt.Errorf("the value of %s is not UTF-8 text", name)
		case name == "ADDR":
			return errors.New("ADDR comes from the manifest: change its runtime.port instead")
		case name == token.Variable:
			if _, err := token.Parse(value); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s Settings) notes() imagefile.Notes {
	return imagefile.Notes{DHCP: s.DHCP, TokenHashes: s.Env[token.Variable]}
}

// environment returns all of the guest's variables.
func (s Settings) environment(m *manifest.Manifest) map[string]string {
	env := m.Environment()
	maps.Copy(env, s.Env)
	return env
}

// opsFlags returns the flags of `ops build` that give the guest its address.
func (s Settings) opsFlags() []string {
	if s.DHCP {
		return nil
	}
	return []string{"--ip-address", "10.0.2.15", "--gateway", "10.0.2.2", "--netmask", "255.255.255.0"}
}

// opsConfig returns the manifest's config.json with the environment and one kernel option added.
// ops has a flag for the environment, but it cuts a value at its first equals sign.
func (s Settings) opsConfig(m *manifest.Manifest, hasLoader bool) ([]byte, error) {
	text, err := m.OpsConfig()
	if err != nil {
		return nil, err
	}
	var config map[string]json.RawMessage
	var kernel map[string]string
	if err := cmp.Or(json.Unmarshal(text, &config), json.Unmarshal(config["ManifestPassthrough"], &kernel)); err != nil {
		return nil, err
	}
	if config["Env"], err = json.Marshal(s.environment(m)); err != nil {
		return nil, err
	}
	// Huge pages round each part of Go's memory up to 2 MiB. Without them a small guest has
	// some 5 MiB more for socket buffers, and so drops fewer packets in a crowd.
	// A guest with no loader keeps them, because without them it thrashes when it runs out of memory, where it should die.
	if hasLoader {
		kernel["transparent_hugepage"] = "never"
	}
	if config["ManifestPassthrough"], err = json.Marshal(kernel); err != nil {
		return nil, err
	}
	return json.Marshal(config)
}
